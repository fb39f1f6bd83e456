GOLANGCI := .tools/golangci-lint
NPM_BIN := node_modules/.bin
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Cached findings carry absolute paths, so a cache shared with another checkout defeats the exclusions by path.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: test quick demo lint generated cross go-test fmt linters
.NOTPARALLEL:

# Everything that CI checks.
test: lint generated cross go-test

# All tests that need no browser. One that starts a browser without testbrowser.Need finds none, and fails.
quick:
	ESPAI_BROWSER=none go test -short -vet=off ./...

# A browser does a small task over HTTP.
demo:
	@scripts/setup.sh browser curl
	@examples/curl/demo.sh

lint: linters
	$(GOLANGCI) run
	cd examples/chromedp && ../../$(GOLANGCI) run
	$(NPM_BIN)/biome ci --error-on-warnings
	$(NPM_BIN)/tsc -p .
	$(NPM_BIN)/tsc -p internal/script
	.tools/actionlint

generated:
	scripts/check-generated.sh

# The code of each other system, with its tests. make dist builds for every processor.
cross:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet ./...

# Three packages at a time, since many start a browser, and the slowest first. Headed tests start their own Xvfb.
# The step that installs the linters also installs the npm packages that tests use.
# Compiling PDFium takes eight times as long under the race detector.
go-test:
	@scripts/setup.sh browser curl jq display race linters
	GORACE=atexit_sleep_ms=0 go test -race -vet=off -p 3 -timeout 30m ./internal/suite/behaviour/... ./internal/suite/recovery $$(go list ./... | grep -v /snapshot/pdf)
	go test -vet=off ./snapshot/pdf
	go -C examples/chromedp test -race ./...

.PHONY: dist dist-check

# Archives, checksums and recipes, in dist/. For fewer: make dist PLATFORMS=linux/amd64
dist:
	scripts/dist.sh $(PLATFORMS)

# Uses the committed HEAD from outside the checkout: as an archive, by go install, and as a library.
dist-check:
	@scripts/setup.sh browser curl
	go test ./internal/suite/endtoend -count=1 -timeout 20m -run TestTheRelease -release "$(CURDIR)"

.PHONY: windows-check

# The Windows build under Wine: the tests that need no browser, then the main job with this machine's Chromium.
windows-check:
	@scripts/setup.sh browser curl wine
	scripts/wine-test.sh ./...
	go test ./internal/suite/wine -count=1 -v -wine

.PHONY: soak

# Load, judged by the program itself. For a smaller run: make soak SOAK='-tabs 5 -calls 500'
soak:
	@scripts/setup.sh browser
	go run ./internal/suite/soak $(SOAK)

.PHONY: apps app

# Jobs in real applications, which are installed on first use. For fewer: make apps APPS='TestGitea|TestNodeRED'
apps:
	@scripts/setup.sh browser display
	go test ./internal/suite/apps -count=1 -timeout 1h -v -run '$(APPS)' -apps $(APPS_FLAGS)

# Starts one of them, for trying by hand: make app APP=TestGitea
app:
	@scripts/setup.sh browser display
	go test ./internal/suite/apps -count=1 -timeout 0 -v -run '$(or $(APP),$(error name one, as in APP=TestGitea))' -apps -serve

.PHONY: bench

# espai beside Playwright and agent-browser. For saved pages in place of generated ones: make bench PAGES=folder
bench:
	@scripts/setup.sh browser linters
	npm install --prefix .tools/peers --ignore-scripts --no-audit --no-fund playwright-core@1.66.1 agent-browser@0.41.2
	go run ./internal/suite/bench -pages "$(PAGES)"

fmt: linters
	$(GOLANGCI) fmt
	$(NPM_BIN)/biome check --write

linters:
	@scripts/setup.sh linters
