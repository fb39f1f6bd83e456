package script

import (
	"context"
	"embed"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

//go:embed bridge.js js/adapters.js
var bridgeFiles embed.FS

// bridgeScript is a function that runs `startBridge` of bridge.js.
var bridgeScript = sync.OnceValue(func() string {
	linked, err := link(bridgeFiles, "bridge.js")
	if err != nil {
		panic(err) // the files are embedded, so any test finds this
	}
	return "function (channel) {'use strict';\n" + linked + "return startBridge(channel)}"
})

// connectEditors lets the script reach the objects of the document's editors and terminals, which
// live in the page's own world. One that cannot be reached is read by what it draws.
func (d *Document) connectEditors(ctx context.Context, channel string) error {
	unlock, err := d.filling.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if d.bridge == "" {
		started, err := d.inPageWorld(ctx, "", d.node, bridgeScript(), channel)
		if d.bridge = started.ObjectID; err != nil || d.bridge == "" {
			return err
		}
	}
	group := fmt.Sprint("espai", d.context, ":bridge")
	defer protocol.Send(ctx, d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	for {
		around, err := d.inPageWorld(ctx, group, d.bridge, "function () { return this.connect() }")
		if err != nil || around.ObjectID == "" {
			return err
		}
		if err := d.searchListeners(ctx, group, around.ObjectID); err != nil {
			return err
		}
	}
}

// searchListeners gives the bridge what the listeners in a widget hold on to, since nothing else leads from some
// widgets' elements to their objects. Runtime.queryObjects would list them all, but it crashes a large application.
func (d *Document) searchListeners(ctx context.Context, group string, around handle) error {
	const maxListeners, search = 80, "function (...leads) { return this.search(leads) }"
	found, err := call(ctx, d.session, domdebugger.GetEventListeners,
		domdebugger.GetEventListenersParams{ObjectID: around, Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, listener := range found.Listeners {
		place := fmt.Sprint(listener.ScriptID, ":", listener.LineNumber, ":", listener.ColumnNumber)
		if listener.OriginalHandler == nil || seen[place] || len(seen) == maxListeners {
			continue
		}
		seen[place] = true
		handler := listener.OriginalHandler.ObjectID
		inside, err := call(ctx, d.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: handler, OwnProperties: new(true)})
		if err != nil {
			return err
		}
		leads := []any{handler}
		for _, property := range inside.InternalProperties {
			if property.Value != nil && property.Value.ObjectID != "" && (property.Name == "[[Scopes]]" || property.Name == "[[BoundThis]]") {
				leads = append(leads, property.Value.ObjectID)
			}
		}
		done, err := d.inPageWorld(ctx, group, d.bridge, search, leads...)
		if err != nil || string(done.Value) != "false" {
			return err
		}
	}
	_, err = d.inPageWorld(ctx, group, d.bridge, search)
	return err
}

func (d *Document) inPageWorld(ctx context.Context, group string, this handle, function string, args ...any) (runtime.RemoteObject, error) {
	params := runtime.CallFunctionOnParams{ObjectID: this, FunctionDeclaration: function, ObjectGroup: group, Silent: new(true)}
	for _, arg := range args {
		params.Arguments = append(params.Arguments, argument(arg))
	}
	reply, err := call(ctx, d.session, runtime.CallFunctionOn, params)
	if err != nil || reply.ExceptionDetails != nil || reply.Result == nil {
		return runtime.RemoteObject{}, err
	}
	return *reply.Result, nil
}

// bridgeNeeded is the script's answer when it has met a new editor. It names the events that the bridge is to answer.
type bridgeNeeded string

func (bridgeNeeded) Error() string { return "an editor is not connected yet" }
