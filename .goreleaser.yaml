# A tag runs this in .github/workflows/release.yml; `make dist` runs it without publishing.
version: 2
project_name: espai
dist: .tools/release

before:
  hooks:
    - grep -qF 'Number = "{{ .Version }}"' internal/version/version.go
    - mkdir -p .tools/extension
    - go run ./internal/webstore .tools/extension/espai_{{ .Version }}_extension.zip

builds:
  - &program
    id: espai-host
    binary: espai-host
    main: ./cmd/espai-host
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  - <<: *program
    id: espai
    binary: espai
    main: ./cmd/espai

archives:
  - name_template: espai_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    wrap_in_directory: true
    files: [LICENSE, README.md]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt
  extra_files: &extension
    - glob: .tools/extension/espai_{{ .Version }}_extension.zip

snapshot:
  version_template: "{{ .Env.ESPAI_VERSION }}"

changelog:
  disable: true

release:
  github: { owner: espai, name: espai }
  extra_files: *extension

# A formula, since a cask's unsigned programs would be quarantined.
brews:
  - repository: { owner: espai, name: homebrew-tap, token: "{{ .Env.RECIPES_TOKEN }}" }
    directory: Formula
    url_template: &archive https://github.com/espai/espai/releases/download/v{{ .Version }}/{{ .ArtifactName }}
    homepage: &homepage https://github.com/espai/espai
    description: &description Gives any agent that can run curl the browser that its user is logged into
    license: MIT
    caveats: Run `espai-host install` now, and after each upgrade.
    test: system bin/"espai-host", "version"

scoops:
  - repository: { owner: espai, name: scoop-bucket, token: "{{ .Env.RECIPES_TOKEN }}" }
    url_template: *archive
    homepage: *homepage
    description: *description
    license: MIT
    post_install: [espai-host install]
