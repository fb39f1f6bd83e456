// extension.Files replaces this file, with the text of the script that reads pages.
export const pageScript = "";
