// extension.Files replaces this file, with the text of the script that reads pages and what a host sends for short.
export const pageScript = "";
export const scriptReference = "none";
