package markdown

import (
	"context"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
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
		return "", interruption(ctx)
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
