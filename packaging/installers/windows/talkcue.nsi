; Everything is installed for the user alone. The values in capitals come from the command line.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor ${COMPRESSOR}
Name Talkcue
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Talkcue"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include x64.nsh

!define WINDOW "$INSTDIR\talkcue-window.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Talkcue"

!ifdef SIGN
  !finalize 'call ${SIGN} "%1"' = 0
  !uninstfinalize 'call ${SIGN} "%1"' = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE French

LangString Running ${LANG_ENGLISH} "Talkcue is running. Close it, then try again."
LangString Running ${LANG_FRENCH} "Talkcue est ouvert. Fermez-le, puis réessayez."
LangString Needs64 ${LANG_ENGLISH} "Talkcue needs 64-bit Windows."
LangString Needs64 ${LANG_FRENCH} "Talkcue nécessite Windows 64 bits."
LangString Project ${LANG_ENGLISH} "Talkcue project"
LangString Project ${LANG_FRENCH} "Projet Talkcue"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Talkcue
VIAddVersionKey /LANG=0 FileDescription "${SUMMARY}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "GPL 3 or later, with the permission in LICENSE.txt"

; A program that is running cannot be opened for writing.
!macro AwaitClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only a folder that holds Talkcue is emptied, and only of what was installed.
!macro RemoveProgram
  !insertmacro AwaitClosed "${WINDOW}"
  !insertmacro AwaitClosed "$INSTDIR\talkcue.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\talkcue\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "${WINDOW}"
  Delete "$INSTDIR\talkcue.exe"
!macroend

!macro ChangePath OPTION
  nsExec::Exec '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive \
    -ExecutionPolicy Bypass -File "$INSTDIR\path.ps1" ${OPTION}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section
  ${IfNot} ${RunningX64}
    Abort "$(Needs64)"
  ${EndIf}
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  SetDetailsPrint textonly
  File /r "${BUNDLE}\*"
  File path.ps1
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where the program starts
  CreateShortcut "$SMPROGRAMS\Talkcue.lnk" "${WINDOW}"
  WriteRegStr HKCU "${CLASSES}\.talkcue" "" Talkcue.Project
  WriteRegStr HKCU "${CLASSES}\Talkcue.Project" "" "$(Project)"
  WriteRegStr HKCU "${CLASSES}\Talkcue.Project\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Talkcue.Project\shell\open\command" "" '"${WINDOW}" "%1"'
  ${RefreshShellIcons}
  !insertmacro ChangePath ""

  WriteRegStr HKCU "${UNINSTALL}" DisplayName Talkcue
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize $0
SectionEnd

Section Uninstall
  SetDetailsPrint textonly
  !insertmacro RemoveProgram
  !insertmacro ChangePath -Remove
  Delete "$INSTDIR\path.ps1"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Talkcue.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.talkcue" ""
  ${If} $0 == Talkcue.Project
    DeleteRegKey HKCU "${CLASSES}\.talkcue"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\Talkcue.Project"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${RefreshShellIcons}
SectionEnd
