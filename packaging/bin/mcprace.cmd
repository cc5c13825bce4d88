@echo off
setlocal
set "MCPRACE_JAVA=java"
if defined JAVA_HOME set "MCPRACE_JAVA=%JAVA_HOME%\bin\java.exe"
for %%L in ("%~dp0..\lib") do set "MCPRACE_LIB=%%~fL"
if exist "%MCPRACE_LIB%\runtime" set "MCPRACE_JAVA=%MCPRACE_LIB%\runtime\bin\java.exe"
"%MCPRACE_JAVA%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1
if errorlevel 1 (
  echo mcprace: Java 17 or newer is needed, and was not found. Install it, or set JAVA_HOME. 1>&2
  exit /b 2
)
"%MCPRACE_JAVA%" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "-XX:SharedArchiveFile=%MCPRACE_LIB%\mcprace.jsa" -Xlog:disable "-Dmcprace.archive=%MCPRACE_LIB%\mcprace.jsa" "-Dmcprace.launcher=%~f0" -jar "%MCPRACE_LIB%\mcprace.jar" %*
exit /b %errorlevel%
