// extension.Files replaces this file. The values are code so that they describe
// the worker that runs, which may be older than the files on disk.
export const build = { hostName: "", version: "", stamp: "" };
