// The editors and terminals that draw only a part of their text, and their public ways to all of it.
// This table is the one place that names a library. Its functions run in the page's own world: see ../bridge.js.

/** @typedef {{line: number, column: number}} Place both count from 0 */

/**
 * @typedef {object} Adapter
 * @property {string} root selects the whole widget
 * @property {string} input selects what takes its keys
 * @property {string} drawn selects the lines and the line numbers that it draws
 * @property {boolean} [terminal]
 * @property {(root: any) => any} [find] the widget's object, where the page offers it
 * @property {(widget: any) => any[]} [others] the page's other such objects, which one that is known leads to
 * @property {string} method one by which such an object is known in a search
 * @property {(widget: any) => unknown} element the root of such an object
 * @property {(widget: any) => string} read
 * @property {(widget: any) => string} selected
 * @property {(widget: any, from: Place, to: Place) => void} [select]
 * @property {(widget: any, text: string) => unknown} [replace] replaces the selection, unless the widget is read-only
 */

/** @type {Adapter[]} */
export const ADAPTERS = [
  {
    root: ".monaco-editor",
    input: "textarea.inputarea, .native-edit-context",
    drawn: ".view-lines, .margin, .minimap, .sticky-widget",
    find: (root) =>
      /** @type {any} */ (globalThis).monaco?.editor
        .getEditors()
        .find((/** @type {any} */ e) => e.getDomNode() === root),
    others: (editor) => editor._codeEditorService.listCodeEditors(),
    method: "executeEdits",
    element: (editor) => editor.getDomNode(),
    read: (editor) => editor.getValue(),
    selected: (editor) => editor.getModel().getValueInRange(editor.getSelection()),
    select(editor, from, to) {
      const [startLineNumber, startColumn] = [from.line + 1, from.column + 1];
      editor.setSelection({ startLineNumber, startColumn, endLineNumber: to.line + 1, endColumn: to.column + 1 });
      editor.revealLine(to.line + 1);
    },
    replace(editor, text) {
      editor.pushUndoStop();
      editor.executeEdits("paste", [{ range: editor.getSelection(), text, forceMoveMarkers: true }]);
      editor.setPosition(editor.getSelection().getEndPosition());
    },
  },
  {
    root: ".cm-editor",
    input: ".cm-content",
    drawn: ".cm-gutters, .cm-line",
    find(root) {
      const { cmTile, cmView } = root.querySelector(".cm-content"); // as EditorView.findFromDOM does
      return (cmTile?.root ?? cmView)?.view;
    },
    method: "posAtDOM",
    element: (view) => view.dom,
    read: ({ state }) => state.doc.toString(),
    selected: ({ state }) => state.sliceDoc(state.selection.main.from, state.selection.main.to),
    select(view, from, to) {
      const [anchor, head] = [from, to].map(({ line, column }) => view.state.doc.line(line + 1).from + column);
      view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    },
    replace: (view, text) =>
      view.state.readOnly ||
      view.dispatch(view.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true }),
  },
  {
    root: ".CodeMirror",
    input: ".CodeMirror > div > textarea, .CodeMirror-code[contenteditable]",
    drawn: ".CodeMirror-scroll",
    find: (root) => root.CodeMirror,
    method: "getWrapperElement",
    element: (editor) => editor.getWrapperElement(),
    read: (editor) => editor.getValue(),
    selected: (editor) => editor.getSelection(),
    select: (editor, from, to) =>
      editor.setSelection({ line: from.line, ch: from.column }, { line: to.line, ch: to.column }),
    replace: (editor, text) => editor.getOption("readOnly") || editor.replaceSelection(text, "end", "paste"),
  },
  {
    root: ".ace_editor",
    input: ".ace_text-input",
    drawn: ".ace_scroller, .ace_gutter, .ace_editor > div[style*=hidden]",
    find: (root) => root.env?.editor,
    method: "getCopyText",
    element: (editor) => editor.container,
    read: (editor) => editor.getValue(),
    selected: (editor) => editor.getSelectedText(),
    select(editor, from, to) {
      const [start, end] = [from, to].map(({ line, column }) => ({ row: line, column }));
      editor.selection.setRange({ start, end });
      editor.renderer.scrollCursorIntoView();
    },
    replace(editor, text) {
      if (editor.getReadOnly()) return;
      const { row, column } = editor.session.replace(editor.getSelectionRange(), text);
      editor.selection.moveTo(row, column);
    },
  },
  {
    root: ".xterm",
    input: ".xterm-helper-textarea",
    drawn: ".xterm-rows, .xterm-accessibility, .xterm-screen > canvas",
    terminal: true,
    method: "getSelection",
    element: (terminal) => terminal.element,
    read(terminal) {
      const { lines } = (terminal._core ?? terminal).buffer; // its listeners may lead only to its core
      let text = "";
      for (let row = 0; row < lines.length; row++) {
        const goesOn = row + 1 < lines.length && lines.get(row + 1).isWrapped;
        text += lines.get(row).translateToString(!goesOn) + (goesOn ? "" : "\n");
      }
      return text.trimEnd();
    },
    selected: (terminal) => terminal.getSelection(),
  },
];
