package script

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

// axValue is a value in the accessibility tree. cdproto refuses a tree with a property that is newer than itself.
type axValue struct {
	Value any `json:"value"`
}

type axNode struct {
	Ignored    bool    `json:"ignored"`
	Role       axValue `json:"role"`
	Name       axValue `json:"name"`
	Value      axValue `json:"value"`
	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

// attributes returns the ARIA attributes that would make an element such a node.
func (n axNode) attributes() map[string]string {
	attributes := map[string]string{}
	if n.Ignored {
		return attributes
	}
	values := map[string]axValue{"role": n.Role, "aria-label": n.Name, "aria-valuenow": n.Value}
	for _, property := range n.Properties {
		values["aria-"+property.Name] = property.Value
	}
	for name, v := range values {
		if v.Value != nil && v.Value != "" {
			attributes[name] = fmt.Sprint(v.Value)
		}
	}
	return attributes
}

// readInternals tells the script what its custom elements now declare through ElementInternals, if any may.
func (d *Document) readInternals(ctx context.Context) error {
	if !d.internals.Load() {
		return nil
	}
	unlock, err := d.filling.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	params := d.params("internalsHosts", nil)
	params.SerializationOptions = &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(1))}
	var listed struct {
		Result struct {
			ObjectID handle `json:"objectId"`
			Hosts    struct {
				Value []struct {
					Value struct {
						ID cdp.BackendNodeID `json:"backendNodeId"`
					} `json:"value"`
				} `json:"value"`
			} `json:"deepSerializedValue"`
		} `json:"result"`
	}
	if err := d.checked(protocol.Start(ctx, d.session, runtime.CommandCallFunctionOn, params)(&listed)); err != nil {
		return err
	}
	d.release(ctx, listed.Result.ObjectID)

	// While the domain is on the tree is built once, and not for each question. Left on, it would slow the page.
	protocol.Start(ctx, d.session, accessibility.CommandEnable, struct{}{})
	var waits []func(any) error
	for _, host := range listed.Result.Hosts.Value {
		params := accessibility.GetPartialAXTreeParams{BackendNodeID: host.Value.ID, FetchRelatives: new(false)}
		waits = append(waits, protocol.Start(ctx, d.session, accessibility.CommandGetPartialAXTree, params))
	}
	protocol.Start(context.WithoutCancel(ctx), d.session, accessibility.CommandDisable, struct{}{})
	answers := make([]map[string]string, len(waits))
	for i, wait := range waits {
		var tree struct {
			Nodes []axNode `json:"nodes"`
		}
		if wait(&tree) == nil && len(tree.Nodes) > 0 {
			answers[i] = tree.Nodes[0].attributes()
		}
	}
	return d.Call(ctx, nil, "setInternals", answers)
}
