package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func hasRole(n *html.Node, roles ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(roles, attr(n, "role"))
}

func isGrid(n *html.Node) bool { return hasRole(n, "grid", "treegrid", "table") }
func isRow(n *html.Node) bool  { return is(n, "tr") || hasRole(n, "row") }
func isCell(n *html.Node) bool {
	return is(n, "td", "th") || hasRole(n, "cell", "gridcell", "columnheader", "rowheader")
}

// outermost lists the nodes below n that pass the test, without looking inside them.
func outermost(n *html.Node, test func(*html.Node) bool) (found []*html.Node) {
	for child := range n.ChildNodes() {
		if test(child) {
			found = append(found, child)
		} else {
			found = append(found, outermost(child, test)...)
		}
	}
	return found
}

// gridToTable gathers the rows of an ARIA grid into one table. The parts of a row
// that pinned columns keep in separate boxes have the same index.
func gridToTable(grid *html.Node) {
	body := element("tbody", text(""))
	indexed := map[string]*html.Node{}
	for _, row := range outermost(grid, isRow) {
		cells := outermost(row, isCell)
		if len(cells) == 0 {
			continue
		}
		index := attr(row, "aria-rowindex")
		tr := indexed[index]
		if tr == nil || index == "" {
			tr = element("tr", text(""))
			body.AppendChild(tr)
			indexed[index] = tr
		}
		for _, cell := range cells {
			if hasRole(cell, "columnheader") {
				rename(cell, "th")
			} else if !is(cell, "th") {
				rename(cell, "td")
			}
			for _, name := range []string{"colspan", "rowspan"} {
				if span, ok := lookup(cell, "aria-"+name); ok {
					set(cell, name, span)
				}
			}
			cell.Parent.RemoveChild(cell)
			tr.AppendChild(cell)
		}
	}
	if first(body, "tr") != nil {
		unset(grid, "role")
		grid.InsertBefore(element("table", body), grid.FirstChild)
	}
}

// joinHeaders moves a table that is only headings into the next one, if that has none and no text lies
// between them. A table whose body scrolls is drawn as two.
func joinHeaders(root *html.Node) {
	var header *html.Node
	for _, n := range outermost(root, func(n *html.Node) bool {
		return is(n, "table") || n.Type == html.TextNode && strings.TrimSpace(n.Data) != ""
	}) {
		rows := outermost(n, isRow)
		switch {
		case len(rows) > 0 && first(n, "td") == nil:
			header = n
			continue
		case header != nil && len(rows) > 0 && first(n, "thead") == nil && first(rows[0], "td") != nil:
			for _, row := range outermost(header, isRow) {
				row.Parent.RemoveChild(row)
				rows[0].Parent.InsertBefore(row, rows[0])
			}
			header.Parent.RemoveChild(header)
		}
		header = nil
	}
}
