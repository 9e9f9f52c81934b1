; The Windows installer, for Inno Setup 6.3 or later. installer/build runs it and defines Version.
; The records are in the user's AppData, which neither installing nor uninstalling touches.

[Setup]
AppId=RadAssist
AppName=RadAssist
AppVersion={#Version}
SourceDir=..\..
OutputDir=dist
OutputBaseFilename=RadAssist-{#Version}-setup
DefaultDirName={autopf}\RadAssist
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=commandline dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.18362
LicenseFile=models\LICENSE
UninstallDisplayIcon={app}\radassistw.exe
ChangesAssociations=yes
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\radassist\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\RadAssist"; Filename: "{app}\radassistw.exe"

[Registry]
; Offered under "Open with". The reader's own DICOM viewer stays the default.
Root: HKA; Subkey: "Software\Classes\.dcm\OpenWithProgids"; ValueType: string; ValueName: "RadAssist.DICOM"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\RadAssist.DICOM"; ValueType: string; ValueData: "DICOM image"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\RadAssist.DICOM\DefaultIcon"; ValueType: string; ValueData: "{app}\radassistw.exe,0"
Root: HKA; Subkey: "Software\Classes\RadAssist.DICOM\shell\open\command"; ValueType: string; ValueData: """{app}\radassistw.exe"" open ""%1"""

[Run]
Filename: "{app}\radassistw.exe"; Parameters: "demo"; Description: "Open a sample chest radiograph"; Flags: postinstall nowait skipifsilent
