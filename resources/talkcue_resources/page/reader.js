// The page for phones: the talk in the language, the size and the colours that the reader chooses.

import { keepAwake } from "./awake.js";
import { Connection } from "./connection.js";
import { nameOf, phrasesFor } from "./phrases.js";
import { Scroller } from "./scroller.js";
import { Transcript } from "./transcript.js";

const SIZES_REM = [1, 1.25, 1.5, 1.875, 2.25, 3, 4];
const USUAL_SIZE = 2;
const THEMES = ["dark", "light", "strong"];
const MOST_SPOKEN = 3; // sentences that a screen reader is given at once, so that it does not fall behind
const MOST_TALKS = 8;

const byId = (id) => document.getElementById(id);
const root = document.documentElement;
const main = document.querySelector("main");
const scroller = new Scroller(main, (isFollowing) => (byId("latest").hidden = isFollowing));
const connection = new Connection({ query, onEvent, onTrouble });

const choices = { language: "", size: USUAL_SIZE, theme: "", ...recall("localStorage", "choices") };
const transcripts = new Map(); // by talk: each restart of Talkcue begins another
let talks = recall("sessionStorage", "talks") ?? []; // those that this page has been sent, even before a reload
let latest = null; // event
let trouble = "";
let maskTimer = null;

// A browser may refuse storage, and the page then only forgets.
function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

function remember(storage, name, value) {
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {}
}

function preferredLanguages() {
  const inAddress = new URLSearchParams(location.search).get("show");
  return [inAddress, choices.language, ...navigator.languages].filter(Boolean);
}

// The captions

function query() {
  const { language = "", talk = "", revision = 0 } = latest ?? {};
  const earlier = talks.filter((each) => !transcripts.get(each)?.isWhole);
  return new URLSearchParams({ show: preferredLanguages(), language, talk, revision, earlier });
}

function onEvent(event) {
  scroller.keepPlace(() => (event.is_earlier ? showEarlier(event) : showCurrent(event)));
}

function onTrouble(kind) {
  trouble = kind;
  scroller.keepPlace(showState);
}

function showEarlier(event) {
  if (!talks.includes(event.talk)) beginTalk(event); // it began and ended while the phone was asleep
  const transcript = transcriptFor(event);
  transcript.update(event.sentences, "", false);
  transcript.isWhole = true;
}

function showCurrent(event) {
  if (event.talk !== latest?.talk) beginTalk(event);
  else if (event.mask_revision !== latest.mask_revision && transcripts.size > 1) followMask(event);
  if (event.language) {
    const wasReading = transcripts.get(event.talk)?.language === event.language;
    const isSameLanguage = latest !== null && [event.language, ""].includes(latest.language);
    const finished = transcriptFor(event).update(event.sentences, event.tentative, wasReading && trouble);
    if (isSameLanguage) speak(finished, event.language);
    offerLanguages(event);
  }
  [latest, trouble] = [event, ""];
  showState();
}

// Get the text from before a restart with the new mask, once the operator has stopped typing.
function followMask({ heartbeat_s }) {
  clearTimeout(maskTimer);
  maskTimer = setTimeout(askForAll, (1000 * heartbeat_s * (1 + Math.random())) / 3);
}

function askForAll() {
  transcripts.forEach((transcript) => (transcript.isWhole = false));
  connection.open();
}

// What the operator has cleared goes. What was said before a restart stays.
function beginTalk({ talk, was_cleared }) {
  const kept = was_cleared ? [] : talks.filter((each) => each !== talk);
  talks = [...kept, talk].slice(-MOST_TALKS);
  remember("sessionStorage", "talks", talks);
  for (const [each, transcript] of transcripts) {
    transcript.drawTentative("");
    if (!talks.includes(each)) {
      transcript.element.remove();
      transcripts.delete(each);
    }
  }
  byId("spoken").replaceChildren();
}

function transcriptFor({ talk, language, right_to_left }) {
  const before = transcripts.get(talk);
  if (before?.language !== language) {
    const transcript = new Transcript(language, right_to_left);
    if (before) before.element.replaceWith(transcript.element);
    else main.append(transcript.element);
    transcripts.set(talk, transcript);
  }
  return transcripts.get(talk);
}

function speak(sentences, lang) {
  const region = byId("spoken");
  for (const { text } of sentences.slice(-MOST_SPOKEN)) {
    region.append(Object.assign(document.createElement("div"), { lang, textContent: text.trim() }));
  }
  [...region.children].slice(0, -MOST_SPOKEN).forEach((old) => old.remove());
}

// The controls

function offerLanguages({ languages, language }) {
  const bar = byId("languages");
  if ([...bar.children].map((button) => button.lang).join() !== languages.join()) {
    const buttonFor = (lang) => {
      const properties = { lang, dir: "auto", textContent: nameOf(lang), onclick: () => chooseLanguage(lang) };
      return Object.assign(document.createElement("button"), properties);
    };
    bar.replaceChildren(...languages.map(buttonFor));
  }
  bar.hidden = languages.length < 2;
  for (const button of bar.children) button.setAttribute("aria-pressed", button.lang === language);
}

function chooseLanguage(language) {
  choose({ language });
  history.replaceState(null, "", location.pathname); // or a language in the address would win
  askForAll();
}

function choose(changes) {
  remember("localStorage", "choices", Object.assign(choices, changes));
  scroller.keepPlace(applyChoices);
}

function applyChoices() {
  root.style.setProperty("--size", `${SIZES_REM[choices.size]}rem`);
  root.dataset.theme = theme();
  byId("smaller").disabled = choices.size <= 0;
  byId("larger").disabled = choices.size >= SIZES_REM.length - 1;
}

function theme() {
  if (choices.theme) return choices.theme;
  if (matchMedia("(prefers-contrast: more)").matches) return "strong";
  return matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
}

// Say how the talk stands, and word the controls, in the reader's language.
function showState() {
  const hasNoCaptions = latest?.languages.length === 0; // as while a talk is only recorded
  const state = hasNoCaptions ? "waiting" : (latest?.state ?? "live");
  const isExpected = trouble === "lost" && state === "ended"; // Talkcue closes after the last talk
  const shown = trouble && !isExpected ? trouble : state;
  const phrases = phrasesFor([latest?.language, ...preferredLanguages()].filter(Boolean));
  const setText = (element, text) => element.textContent === text || (element.textContent = text);
  Object.assign(root, { lang: phrases.language, dir: phrases.direction });
  root.dataset.state = shown;
  document.title = phrases.title;
  main.setAttribute("aria-label", phrases.title);
  for (const id of ["smaller", "larger", "contrast"]) byId(id).setAttribute("aria-label", phrases[id]);
  setText(byId("latest"), phrases.latest);
  setText(byId("status"), phrases[shown] ?? ""); // only on a change, or a screen reader would repeat it
  keepAwake(state !== "ended" && shown !== "outdated");
}

byId("smaller").onclick = () => choose({ size: choices.size - 1 });
byId("larger").onclick = () => choose({ size: choices.size + 1 });
byId("contrast").onclick = () => choose({ theme: THEMES[(THEMES.indexOf(theme()) + 1) % THEMES.length] });
byId("latest").onclick = () => {
  scroller.follow();
  main.focus(); // the button has gone
};
matchMedia("(prefers-color-scheme: light)").onchange = applyChoices;
matchMedia("(prefers-contrast: more)").onchange = applyChoices;
applyChoices();
showState();
connection.open();
