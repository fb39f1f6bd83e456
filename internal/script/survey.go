package script

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

// What an element listens for, as in listeners.js.
const (
	hearsPress = 1 << iota
	hearsHover
	hearsDrop
	hearsWheel
)

var heardTypes = map[string]int{
	"click": hearsPress, "dblclick": hearsPress, "contextmenu": hearsPress,
	"mousedown": hearsPress, "mouseup": hearsPress, "pointerdown": hearsPress, "pointerup": hearsPress,
	"mouseenter": hearsHover, "mouseover": hearsHover, "pointerenter": hearsHover, "pointerover": hearsHover,
	"drop": hearsDrop, "wheel": hearsWheel,
}

// rootListeners is a count that only a framework's root reaches: it listens for everything.
const rootListeners = 30

// maxArguments keeps a call's handles well within what a function can be passed.
const maxArguments = 5000

// findClosedRoots shows the script the closed shadow roots, if it cannot see them itself.
func (d *Document) findClosedRoots(ctx context.Context) error {
	for !d.pierces {
		params := d.params("unprobedHosts", nil)
		params.SerializationOptions = &runtime.SerializationOptions{
			Serialization: "deep", MaxDepth: new(int64(2)), AdditionalParameters: []byte(`{"maxNodeDepth":0,"includeShadowTree":"none"}`),
		}
		// cdproto leaves a deeply serialized value untyped.
		type node[T any] struct {
			Value T `json:"value"`
		}
		var probed struct {
			Result struct {
				ObjectID handle `json:"objectId"`
				Hosts    node[[]node[struct {
					Root *node[struct {
						ID   int    `json:"backendNodeId"`
						Mode string `json:"mode"`
					}] `json:"shadowRoot"`
				}]] `json:"deepSerializedValue"`
			} `json:"result"`
		}
		if err := d.checked(protocol.Start(ctx, d.session, runtime.CommandCallFunctionOn, params)(&probed)); err != nil {
			return err
		}
		d.release(ctx, probed.Result.ObjectID)
		var roots []int
		for _, host := range probed.Result.Hosts.Value {
			if root := host.Value.Root; root != nil && root.Value.Mode == "closed" {
				roots = append(roots, root.Value.ID)
			}
		}
		// What is in the new roots may have roots of its own, so this goes round again.
		added := 0
		err := d.withNodes(ctx, roots, func(_ []int, nodes []any) error {
			added += len(nodes)
			return d.Call(ctx, nil, "addClosedRoots", nodes...)
		})
		if err != nil || added == 0 {
			return err
		}
	}
	return nil
}

// survey tells the script what it cannot see for itself: closed roots and listeners.
func (d *Document) survey(ctx context.Context) error {
	if err := d.findClosedRoots(ctx); err != nil {
		return err
	}
	_, err := d.tellListeners(ctx, d.askListeners(ctx))
	return err
}

// CallSurveyed surveys, and then calls a method, which must change nothing: it may be called again.
func (d *Document) CallSurveyed(ctx context.Context, result any, method string, args ...any) error {
	if err := d.readInternals(ctx); err != nil {
		return err
	}
	if err := d.callWithListeners(ctx, result, method, args...); err != nil || !d.unasked.Load() {
		return err
	}
	if err := d.readInternals(ctx); err != nil {
		return err
	}
	return d.Call(ctx, result, method, args...)
}

// callWithListeners sends the survey and the call at once while listeners have been
// staying as they are, and calls again only if they have not.
func (d *Document) callWithListeners(ctx context.Context, result any, method string, args ...any) error {
	if err := d.findClosedRoots(ctx); err != nil {
		return err
	}
	listeners := d.askListeners(ctx)
	var early func(any) error
	if d.steady.Load() {
		early = d.start(ctx, method, args...)
	}
	changed, err := d.tellListeners(ctx, listeners)
	switch {
	case err != nil:
		return err
	case early != nil && !changed:
		return early(result)
	case early != nil:
		_ = early(nil) // its value is out of date, but it alone tells of new secrets and editors
	}
	return d.Call(ctx, result, method, args...)
}

func (d *Document) askListeners(ctx context.Context) (wait func(any) error) {
	// Its result is read into a struct of two fields, since a page may have tens of thousands.
	params := domdebugger.GetEventListenersParams{ObjectID: d.node, Depth: new(int64(-1)), Pierce: new(true)}
	return protocol.Start(ctx, d.session, domdebugger.CommandGetEventListeners, params)
}

func (d *Document) tellListeners(ctx context.Context, listeners func(any) error) (changed bool, err error) {
	unlock, err := d.filling.Lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	var found struct {
		Listeners []struct {
			Type string `json:"type"`
			Node int    `json:"backendNodeId"`
		} `json:"listeners"`
	}
	if err := d.checked(listeners(&found)); err != nil {
		return false, err
	}
	heard, counts := map[int]int{}, map[int]int{}
	for _, l := range found.Listeners {
		counts[l.Node]++
		if bit := heardTypes[l.Type]; bit != 0 {
			heard[l.Node] |= bit
		}
	}
	maps.DeleteFunc(heard, func(node, _ int) bool { return counts[node] >= rootListeners })
	changed = !maps.Equal(heard, d.listened)
	d.steady.Store(!changed || d.listened == nil) // the first survey has nothing to differ from
	if !changed {
		d.listened = heard
		return false, nil
	}
	var fresh []int
	for node := range heard {
		if _, known := d.listened[node]; !known {
			fresh = append(fresh, node)
		}
	}
	err = d.withNodes(ctx, fresh, func(ids []int, nodes []any) error {
		return d.Call(ctx, nil, "addListening", append([]any{ids}, nodes...)...)
	})
	if err == nil {
		err = d.Call(ctx, nil, "setListeners", heard)
	}
	if err == nil {
		d.listened = heard
	}
	return true, err
}

// withNodes brings nodes that the debugger knows into the script's world, and
// passes them to use in batches. It leaves out those that have gone, or that are another origin's.
func (d *Document) withNodes(ctx context.Context, ids []int, use func(ids []int, nodes []any) error) error {
	if len(ids) == 0 {
		return nil
	}
	group := fmt.Sprint("espai", d.context, ":", ids[0])
	defer protocol.Send(ctx, d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	for batch := range slices.Chunk(ids, maxArguments) {
		waits := make([]func() (dom.ResolveNodeResult, error), len(batch))
		for i, id := range batch {
			params := dom.ResolveNodeParams{BackendNodeID: cdp.BackendNodeID(id), ExecutionContextID: d.context, ObjectGroup: group}
			waits[i] = protocol.Send(ctx, d.session, dom.ResolveNode, params)
		}
		var kept []int
		var nodes []any
		for i, wait := range waits {
			if resolved, err := wait(); err == nil && resolved.Object != nil && resolved.Object.ObjectID != "" {
				kept, nodes = append(kept, batch[i]), append(nodes, resolved.Object.ObjectID)
			}
		}
		if err := use(kept, nodes); err != nil {
			return err
		}
	}
	return nil
}

// CallWithRoots calls a method once the script knows the document's closed shadow roots.
func (d *Document) CallWithRoots(ctx context.Context, result any, method string, args ...any) error {
	if err := d.findClosedRoots(ctx); err != nil {
		return err
	}
	return d.Call(ctx, result, method, args...)
}
