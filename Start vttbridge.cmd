@echo off
rem Finds or fetches a Python, then runs scripts\launch.py.
rem No blocks in brackets: a folder's name could end one. Python is called, since it may be a batch file.
setlocal
title vttbridge
pushd "%~dp0"
if not exist scripts\launch.py goto zipped
set "TOOLS=%SystemRoot%\System32"
set "OWN=%LOCALAPPDATA%\vttbridge\python-3.13.15"
set "URL=https://github.com/astral-sh/python-build-standalone/releases/download/20260814/cpython-3.13.15%%2B20260814-x86_64-pc-windows-msvc-install_only_stripped.tar.gz"
set "SHA256=07c977bbe4abad07e3bbc314608633e6c74eab482a7bae81f4361cda970b45e6"
set "CHECK=import ensurepip, sqlite3, ssl, sys; sys.exit(sys.version_info < (3, 11))"

set "PYTHON=py"
call py -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto run
set "PYTHON=python"
call python -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto run
set PYTHON="%OWN%\python.exe"
if exist %PYTHON% goto check

echo Downloading Python, 22 MB. This happens only once.
set "WORK=%OWN%-%RANDOM%%TIME:~-2%"
mkdir "%WORK%"
set "WHY=Python could not be downloaded. Check your internet connection."
"%TOOLS%\curl.exe" --fail --location --progress-bar --connect-timeout 30 --speed-time 30 --output "%WORK%\python.tar.gz" "%URL%"
if not "%errorlevel%"=="0" goto discard
set "WHY=The download was not the expected file, so it was deleted unused."
"%TOOLS%\certutil.exe" -hashfile "%WORK%\python.tar.gz" SHA256 >"%WORK%\hash.txt"
"%TOOLS%\find.exe" "%SHA256%" <"%WORK%\hash.txt" >nul
if not "%errorlevel%"=="0" goto discard
set "WHY=Python could not be unpacked. The disk may be full."
pushd "%WORK%"
"%TOOLS%\tar.exe" -xzf python.tar.gz
set "STATUS=%errorlevel%"
popd
if not "%STATUS%"=="0" goto discard
if not exist "%OWN%" move "%WORK%\python" "%OWN%" >nul
rmdir /s /q "%WORK%"

:check
set "WHY=Windows would not run the downloaded Python. Smart App Control or an antivirus may block it."
call %PYTHON% -c "%CHECK%"
if not "%errorlevel%"=="0" goto explain

:run
call %PYTHON% scripts\launch.py %*
if "%errorlevel%"=="0" exit /b 0
goto failed

:zipped
echo This file is still inside the ZIP, or was moved out of its folder.
echo Right-click the ZIP, choose Extract All, and double-click this file in the new folder.
goto failed

:discard
rmdir /s /q "%WORK%"
:explain
echo %WHY%
echo Double-click again to retry, or first install Python from https://www.python.org/downloads/
:failed
pause
exit /b 1
