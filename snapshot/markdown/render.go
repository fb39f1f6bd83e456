package markdown

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/espai/espai/internal/fault"
)

// render writes root as Markdown, with no padding: a reader pays for each byte.
func render(ctx context.Context, root *html.Node) (string, error) {
	for _, n := range slices.Collect(root.Descendants()) {
		if is(n, "table") {
			shapeTable(n)
		}
	}
	simplify(root, 0)
	conv := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithHorizontalRule("---"),
			commonmark.WithListEndComment(false),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithHeaderPromotion(true),
			table.WithSkipEmptyRows(true),
		),
	))
	conv.Register.TagType("noscript", converter.TagTypeBlock, converter.PriorityEarly)
	conv.Register.Renderer(func(converter.Context, converter.Writer, *html.Node) converter.RenderStatus {
		if ctx.Err() != nil {
			return converter.RenderSuccess // skips all that is left
		}
		return converter.RenderTryNext
	}, converter.PriorityEarly)
	conv.Register.UnEscaper(func(chars []byte, _ int) int {
		if ctx.Err() != nil {
			return len(chars)
		}
		return -1
	}, converter.PriorityEarly)
	out, err := conv.ConvertNode(root)
	if ctx.Err() != nil {
		if err = context.Cause(ctx); fault.KindOf(err) == fault.Timeout {
			err = fault.Timeout.Errorf("the time ran out while the HTML was converted; raise timeout_ms, or read a part with within=REF")
		}
	}
	if err != nil || len(out) == 0 {
		return "", err
	}
	return string(out) + "\n", nil
}

// simplify spares the converter two things that take it quadratic time: it joins
// neighbouring texts one at a time, and indents every line again at each level of nesting.
func simplify(parent *html.Node, indents int) {
	const mostIndents = 10
	var run strings.Builder
	var next *html.Node
	for n := parent.FirstChild; n != nil; n = next {
		next = n.NextSibling
		if n.Type == html.TextNode || is(n, "input", "textarea", "link", "meta") {
			if n.Type == html.TextNode {
				run.WriteString(n.Data)
			}
			parent.RemoveChild(n)
			if next == nil && run.Len() > 0 {
				parent.AppendChild(text(run.String()))
			}
			continue
		}
		if run.Len() > 0 {
			parent.InsertBefore(text(run.String()), n)
			run.Reset()
		}
		if indents >= mostIndents && is(n, "blockquote", "ul", "ol", "li") {
			rename(n, "div")
		}
		if is(n, "blockquote", "li") {
			simplify(n, indents+1)
		} else {
			simplify(n, indents)
		}
	}
}

// shapeTable fits a table to Markdown's, whose cells hold no blocks. A table that
// lays out a page, or whose grid would be mostly filler, becomes a block a row.
func shapeTable(n *html.Node) {
	var rows []*html.Node
	for child := range n.ChildNodes() {
		for row := range child.ChildNodes() {
			if is(row, "tr") {
				rows = append(rows, row)
			}
		}
	}
	cells, filled, widest := 0, 0, 0
	for i, row := range rows {
		width := 0
		for cell := range row.ChildNodes() {
			if is(cell, "td", "th") {
				across, down := clampSpan(cell, "colspan", 100), clampSpan(cell, "rowspan", len(rows)-i)
				cells, filled, width = cells+1, filled+across*down, width+across
			}
		}
		widest = max(widest, width)
	}
	isLayout := attr(n, "role") == "presentation" || widest < 2 || first(n, "table", "h1", "h2") != nil ||
		first(n, "th") == nil && first(n, "pre") != nil
	if isLayout || max(filled, widest*len(rows)) > 20*cells {
		dissolve(n, rows)
		return
	}
	for _, inner := range slices.Collect(n.Descendants()) {
		switch {
		case is(inner, "pre"):
			rename(inner, "span")
		case isHeading(inner), is(inner, "p", "div", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "hr", "br"):
			separator := " "
			if next := inner.NextSibling; is(inner, "li") && next != nil && (is(next, "li") || is(next.NextSibling, "li")) {
				separator = "; "
			}
			rename(inner, "span")
			inner.InsertBefore(text(" "), inner.FirstChild)
			inner.AppendChild(text(separator))
		}
	}
}

func clampSpan(cell *html.Node, name string, most int) int {
	span, _ := strconv.Atoi(attr(cell, name))
	if unset(cell, name); span <= 1 {
		return 1
	}
	span = min(span, most)
	set(cell, name, strconv.Itoa(span))
	return span
}

func dissolve(n *html.Node, rows []*html.Node) {
	rename(n, "div")
	for _, row := range rows {
		rename(row.Parent, "div")
		rename(row, "div")
		for cell := range row.ChildNodes() {
			if is(cell, "td", "th") {
				rename(cell, "span")
				cell.AppendChild(text(" "))
			}
		}
	}
}
