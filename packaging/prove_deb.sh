#!/usr/bin/env bash
# Installs the package in a new Debian root that has no Python, uses it as a person would, and removes it.
#
#   sudo packaging/prove_deb.sh dist/talkcue_0.1.0_amd64.deb [dist/talkcue-0.1.0-linux-x86_64.tar.zst]
#
# The screen and the sound server stay outside the root, so that their libraries hide no missing dependency.
# Needs: debootstrap ffmpeg openbox pulseaudio xdotool xvfb zstd
#   HUB    a Hugging Face cache that holds the models, mounted read-only (default: they are downloaded)
#   SUITE  the release of Debian (default: bookworm)
#   WORK   where the bare root is kept, and the screenshot is left (default: build/proof)
set -Eeuo pipefail

# Its mounts and processes end with it.
[[ $$ == 1 ]] || exec unshare --mount --pid --fork --kill-child --mount-proc "$0" "$@"

deb=${1:?give the path of the .deb} archive=${2:-} suite=${SUITE:-bookworm}
work=$(realpath -m "${WORK:-$(dirname "$0")/../build/proof}")
bare=$work/$suite root=$work/root
home='/home/Zoë 文'
sample=/opt/talkcue/_internal/talkcue_resources/sample/sample-talk.mp4

step() { printf '\n[%3d s] %s\n' $SECONDS "$*"; }
fail() { echo "FAILED: $*" >&2 && exit 1; }
trap 'fail "line $LINENO"' ERR

eventually() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < deadline)) || fail "waited $1 s for: ${*:2}"
    sleep 2
  done
}

as_root() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"; }

as_user() {
  local name passed=()
  for name in $(compgen -e | grep -E '^(HF_ENDPOINT|HF_HUB_.*_TIMEOUT|DISPLAY|PULSE_SERVER)$'); do
    passed+=("$name=${!name}")
  done
  chroot --userspec=1000:1000 "$root" env -i -C "$home" HOME="$home" PATH=/usr/bin LANG=C.UTF-8 \
    SSL_CERT_FILE=/etc/host-certificates.crt "${passed[@]}" "$@"
}

has_sample() { grep -qi vaccines "$root$home/$1.en.srt" && grep -qi vaccins "$root$home/$1.fr.srt"; }

step "Making a bare Debian $suite"
mkdir -p "$work/archives/partial"
if [[ ! -d $bare ]]; then
  rm -rf "$bare.unfinished"
  debootstrap --variant=minbase "$suite" "$bare.unfinished" >"$work/debootstrap.log"
  mv "$bare.unfinished" "$bare"
fi
rm -rf --one-file-system "$root"
cp -a "$bare" "$root"
cp /etc/hosts /etc/resolv.conf "$root/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
mkdir -p "$root/tmp/.X11-unix" "$root/mnt/hub" "$root/run/sound" /tmp/.X11-unix
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
mount --bind "$work/archives" "$root/var/cache/apt/archives"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
[[ -z ${HUB:-} ]] || mount --bind -o ro "$HUB" "$root/mnt/hub"
install -d -o 1000 -g 1000 "$root$home"
as_root useradd --uid 1000 --no-create-home --home-dir "$home" zoe
# The models are borrowed one by one, so that others can be downloaded beside them.
as_user mkdir -p .cache/huggingface/hub
as_user find /mnt/hub -maxdepth 1 -name 'models--*' ! -empty -exec ln -sft .cache/huggingface/hub {} +

step "Installing $deb, with only what it depends on"
package=$(dpkg-deb --field "$deb" Package)
cp "$deb" "$root/tmp/talkcue.deb"
as_root apt-get update -qq
as_root apt-get install -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io -o Dpkg::Use-Pty=0 \
  /tmp/talkcue.deb >"$work/apt.log" 2>&1 || fail "see $work/apt.log"
! compgen -G "$root/usr/bin/python*" || fail "the root has Python"
grep -q 'application/x-talkcue:\*.talkcue' "$root/usr/share/mime/globs2"
as_user test -s /usr/share/applications/talkcue.desktop -a -s "/usr/share/doc/$package/THIRD-PARTY.txt"

step "Looking for libraries that are missing"
# GTK's dialogs are used only where the desktop has GTK, and the graphics driver brings CUDA's.
! as_user find /opt/talkcue -type f -name '*.so*' ! -name 'libqgtk3*' -size +1k \
  -exec env LD_LIBRARY_PATH=/opt/talkcue/_internal ldd {} + 2>/dev/null |
  grep 'not found' | grep -v 'libcuda\.' | sort -u | grep . || fail "they are missing"

step "Subtitling the sample on the command line, which prepares the models"
as_user talkcue transcribe "$sample" --to fr -o .
has_sample sample-talk
head -n 8 "$root$home/sample-talk.fr.srt"

step "Reading a file in a Windows code page, and speaking French"
iconv -f UTF-8 -t CP1252//TRANSLIT "$root$home/sample-talk.fr.srt" >"$root$home/old.srt"
as_user talkcue convert old.srt -o new.vtt
grep -q 'é' "$root$home/new.vtt"
{ as_user LANG=fr_FR.UTF-8 talkcue convert old.srt -o new.vtt 2>&1 || true; } | grep 'existe déjà'

step "Writing the formats that need a library's tables or templates"
for ending in stl scc ttml docx xlsx; do as_user talkcue convert sample-talk.en.srt -o delivered.$ending; done
as_user talkcue convert delivered.scc -o delivered.en.srt
grep -qi vaccines "$root$home/delivered.en.srt"

step "Burning the subtitles in"
as_user talkcue burn sample-talk.fr.srt --video "$sample" -o burnt.mp4
[[ $(ffprobe -v error -show_entries stream=codec_name -of csv=p=0 "$root$home/burnt.mp4" | xargs) == 'h264 aac' ]]

step "Captioning a microphone"
export PULSE_SERVER=unix:/run/sound/native
sound=$root/run/sound
HOME=$work XDG_RUNTIME_DIR=$work pulseaudio -n --exit-idle-time=-1 --use-pid-file=no \
  -L "module-native-protocol-unix socket='$sound/native' auth-anonymous=1" \
  -L "module-null-sink sink_name=speakers" -L "module-null-sink sink_name=room norewinds=1" \
  -L "module-remap-source master=room.monitor source_name=mic" 2>/dev/null &
eventually 30 as_user pactl set-default-source mic
as_user pactl set-default-sink speakers
as_user talkcue live --list-microphones
as_user sh -c 'echo $$ >pid; exec talkcue live --headless --title Live -o . >captions.txt' &
live=$!
eventually 600 test -e "$root$home/Live.wav"
ffmpeg -v error -i "$root$sample" -t 12 -f wav - | as_user paplay -d room
eventually 120 grep -qi '\bthe\b' "$root$home/captions.txt"
kill "$(<"$root$home/pid")"
wait $live
cat "$root$home/captions.txt"

step "Subtitling the sample in the window"
rm -f "$work/display"
Xvfb -displayfd 3 -screen 0 1440x900x24 -nolisten tcp 3>"$work/display" 2>/dev/null &
screen=$!
eventually 30 test -s "$work/display"
DISPLAY=:$(<"$work/display")
export DISPLAY
openbox &>/dev/null &
shoot() { ffmpeg -v error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 "$work/window.png"; }
trap 'shoot; kill $screen' EXIT
activate() { eventually 120 xdotool search --onlyvisible --name "$1" windowactivate --sync; }
as_user talkcue &
window=$!
activate '^Talkcue$'
xdotool key --delay 300 Tab Tab Tab space # Try the sample
activate sample-talk
xdotool key ctrl+shift+p # The sample is ready-made, so have it recognised and translated afresh.
sleep 2
xdotool type --delay 50 'Recognise again at file quality'
xdotool key Return
activate 'recognised again'
xdotool key ctrl+s
activate '^Save'
xdotool type --delay 50 window.talkcue
xdotool key Return
activate '^window'
saved_sample() {
  sleep 10
  xdotool key ctrl+s
  for language in en fr; do
    as_user talkcue convert window.talkcue --language $language --force -o window.$language.srt
  done
  has_sample window
}
eventually 600 saved_sample
xdotool key ctrl+s
sleep 3
shoot
trap 'kill $screen' EXIT
xdotool key ctrl+q
eventually 60 eval "! kill -0 $window"
wait $window

step "Checking its health"
as_user talkcue doctor
! grep -r FAULT "$root$home/.local/share/talkcue" --include='*.log' || fail "the log records a fault"

step "Removing it"
as_root dpkg --purge "$package" >/dev/null
[[ ! -e $root/opt/talkcue && ! -L $root/usr/bin/talkcue ]]

if [[ $archive ]]; then
  step "Running $archive from the home folder"
  zstd -dc "$archive" | as_user tar -x
  as_user talkcue/menu-entry add
  as_user .local/bin/talkcue transcribe "talkcue${sample#/opt/talkcue}" --to fr -o portable
  has_sample portable/sample-talk
  as_user talkcue/menu-entry remove
  [[ ! -L $root$home/.local/bin/talkcue && ! -e $root$home/.local/share/applications/talkcue.desktop ]]
fi

step "Proved. The window is in $work/window.png"
