# Fetches a release of espai for Windows, verifies it, and runs its install command.
# Usage: $env:ESPAI_BASE_URL = 'URL'; powershell -ExecutionPolicy Bypass -File install.ps1 [arguments for espai-host install]
#
#   ESPAI_BASE_URL  where the folder that `make dist` builds is served; there is no default
#   ESPAI_VERSION   such as 0.2.0; the default is the one in latest.txt there
#   ESPAI_PREFIX    the folder to install into; the default is ~\espai

# One block, so that a copy that was cut short runs nothing, and the caller's session keeps its settings.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue' # the bar slows Windows PowerShell's downloads many times over

    function Stop-Install($Reason) { throw "install.ps1: $Reason Nothing was installed." }

    # Saves a file of the release in the work folder, and returns its path.
    function Get-ReleaseFile($Path) {
        $address = [uri]"$base/$Path"
        $file = Join-Path $work ($Path -split '/')[-1]
        try {
            if ($address.IsFile) {
                [IO.File]::Copy($address.LocalPath, $file)
            } else {
                $reply = Invoke-WebRequest -Uri $address -UseBasicParsing -TimeoutSec 600
                # Windows PowerShell follows a redirect from https to http.
                $last = $reply.BaseResponse.ResponseUri
                if ($last -and -not (Test-Address $last)) { throw 'it is redirected to plain http' }
                [IO.File]::WriteAllBytes($file, $reply.RawContentStream.ToArray())
            }
        } catch {
            Stop-Install "Could not fetch $Path ($($_.Exception.Message)). Check ESPAI_BASE_URL and ESPAI_VERSION, or try again."
        }
        $file
    }

    # The checksums come from the same place as the archive, so the way there has to be safe.
    function Test-Address($Address) {
        $Address.Scheme -in 'https', 'file' -or ($Address.Scheme -eq 'http' -and $Address.IsLoopback)
    }

    $base = "$env:ESPAI_BASE_URL".TrimEnd('/')
    if (-not $base) { Stop-Install "Set ESPAI_BASE_URL to the address of a release: the folder that 'make dist' builds." }
    if (-not (Test-Address ($base -as [uri]))) {
        Stop-Install 'ESPAI_BASE_URL must start with https:// or file://, or with http:// for 127.0.0.1 and localhost.'
    }
    if ($env:OS -ne 'Windows_NT') { Stop-Install 'This script is for Windows. On Linux and macOS, run install.sh.' }
    # A 32-bit shell has the machine's processor in the first of these.
    $processor = if ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 } else { "$env:PROCESSOR_ARCHITECTURE" }
    if ($processor -notin 'amd64', 'arm64') { Stop-Install "There is no release for '$processor'. Build espai from source." }

    $work = [IO.Directory]::CreateDirectory((Join-Path ([IO.Path]::GetTempPath()) "espai-$([guid]::NewGuid())")).FullName
    try {
        $version = $env:ESPAI_VERSION
        if (-not $version -or $version -eq 'latest') { $version = [IO.File]::ReadAllText((Get-ReleaseFile 'latest.txt')) }
        $version = $version.Trim() -replace '^v'
        if ($version -notmatch '^[0-9][0-9.]*$') {
            Stop-Install 'The version, from ESPAI_VERSION or else latest.txt, is not of the form 0.2.0.'
        }
        $name = "espai_${version}_windows_$($processor.ToLowerInvariant())"

        $listed = foreach ($line in [IO.File]::ReadAllLines((Get-ReleaseFile "v$version/checksums.txt"))) {
            $sum, $file = $line.Trim() -split '\s+\*?', 2
            if ($file -eq "$name.zip") { $sum }
        }
        if (-not $listed) { Stop-Install "checksums.txt does not list $name.zip." }
        $archive = Get-ReleaseFile "v$version/$name.zip"
        if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne "$listed") {
            Stop-Install "$name.zip does not match its checksum: it was cut short or changed. Try again."
        }

        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($archive, $work)
        & (Join-Path (Join-Path $work $name) 'espai-host.exe') install @args
        if ($LASTEXITCODE -ne 0) { throw "install.ps1: espai-host install failed with the status $LASTEXITCODE." }
    } finally {
        Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
    }
} @args
