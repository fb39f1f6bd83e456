package script

import (
	"context"
	"embed"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"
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
	// The page finishes a search whether or not anyone waits, so what it finds is kept for the next call.
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Minute)
		defer cancel()
		done <- d.connect(ctx, channel)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *Document) connect(ctx context.Context, channel string) error {
	unlock, err := d.filling.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if d.bridge == "" {
		started, err := d.inPageWorld(ctx, d.node, bridgeScript(), channel)
		if d.bridge = started.ObjectID; err != nil || d.bridge == "" {
			return err
		}
	}
	const connect = "function (objects) { return this(objects) }"
	missing, err := d.inPageWorld(ctx, d.bridge, connect)
	if err != nil || string(missing.Value) == "0" {
		return err
	}
	// Nothing leads from a terminal's elements to its object, so the debugger lists them all. That is slow, and done once.
	prototype, err := d.inPageWorld(ctx, d.node, "function () { return {}.__proto__ }")
	if err != nil {
		return err
	}
	defer d.release(ctx, prototype.ObjectID)
	all, err := call(ctx, d.session, runtime.QueryObjects, runtime.QueryObjectsParams{PrototypeObjectID: prototype.ObjectID})
	if err != nil {
		return err
	}
	defer d.release(ctx, all.Objects.ObjectID)
	_, err = d.inPageWorld(ctx, d.bridge, connect, all.Objects.ObjectID)
	return err
}

func (d *Document) inPageWorld(ctx context.Context, this handle, function string, args ...any) (runtime.RemoteObject, error) {
	params := runtime.CallFunctionOnParams{ObjectID: this, FunctionDeclaration: function, Silent: new(true)}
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
