// Package wine does the main job with the Windows build, which this machine's Chromium starts under Wine.
// Run it with make windows-check.
package wine
