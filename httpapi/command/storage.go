package command

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/fault"
)

const masked = "***"

type cookiesArgs struct {
	Name string `json:"name,omitzero" jsonschema:"only this one"`
	siteArgs
	secretsArgs
}

type setCookieArgs struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain,omitzero"    jsonschema:"such as .example.com, for subdomains too; the site's host alone by default"`
	Path     string  `json:"path,omitzero"      jsonschema:"/ by default"`
	Expires  float64 `json:"expires,omitzero"   jsonschema:"Unix seconds; by default when the browser exits"`
	HTTPOnly bool    `json:"http_only,omitzero"`
	Secure   *bool   `json:"secure,omitzero"    jsonschema:"true by default for an https site"`
	SameSite string  `json:"same_site,omitzero" jsonschema:"one of Strict|Lax|None"`
	siteArgs
}

type deleteArgs struct {
	Name Strings `json:"name" jsonschema:"one, or a list"`
	siteArgs
}

type areaArgs struct {
	Area string `json:"area,omitzero" jsonschema:"one of local|session: local by default"`
}

type storageArgs struct {
	areaArgs
	cookiesArgs
}

type setItemArgs struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	areaArgs
	siteArgs
}

type deleteItemsArgs struct {
	deleteArgs
	areaArgs
}

type clearItemsArgs struct {
	areaArgs
	siteArgs
}

// onSite runs work on a site's cookies, which any tab can reach.
func onSite[T any](ctx context.Context, tab *browser.Tab, site string, work func(site string) (T, error)) (none T, _ error) {
	site, err := browser.Origin(ctx, tab, site)
	if err != nil {
		return none, err
	}
	return work(site)
}

// place is a storage area, and a session that reaches it.
type place struct {
	session cdp.Session
	site    string
	area    storage.Area
}

func inArea[T any](ctx context.Context, tab *browser.Tab, site, area string, work func(context.Context, place) (T, error)) (T, error) {
	return onSite(ctx, tab, site, func(site string) (result T, err error) {
		if area != "session" {
			err = browser.Visit(tab)(ctx, site, func(ctx context.Context, s cdp.Session) (err error) {
				result, err = work(ctx, place{s, site, storage.Local})
				return err
			})
			return result, err
		}
		result, err = browser.OnPage(ctx, tab, func(ctx context.Context, s cdp.Session) (T, error) {
			return work(ctx, place{s, site, storage.Session})
		})
		if errors.Is(err, storage.ErrElsewhere) {
			err = fault.BadValue.Errorf("session storage is a tab's own, and this one is not on %s: navigate there first; nothing was changed", site)
		}
		return result, err
	})
}

// shown returns the page of entries that was asked for, masked unless secrets were.
func shown[T any](entries []T, a cookiesArgs, fields func(*T) (name string, value *string)) *Page[T] {
	entries = slices.DeleteFunc(entries, func(entry T) bool {
		name, _ := fields(&entry)
		return a.Name != "" && name != a.Name
	})
	if a.Secrets || len(entries) == 0 {
		return pageOf(entries, a.pageArgs)
	}
	for i := range entries {
		_, value := fields(&entries[i])
		*value = masked
	}
	page := pageOf(entries, a.pageArgs)
	page.Note = strings.TrimPrefix(page.Note+"; secrets=1 shows the values", "; ")
	return page
}

func storageRows() Table { return slices.Concat(cookieRows(), areaRows(), stateRows()) }

func cookieRows() Table {
	const help = "A site's cookies are those that its host is sent on any path: its own and its parent domains', but no subdomain's."
	return Table{
		OnTab(Spec{
			Name: "cookies", Group: groupStorage, ReadOnly: true, Example: "secrets=1", Help: help,
			Summary: "The cookies of the tab's site, or of site=ORIGIN. Values are masked without secrets=1.",
		}, func(ctx context.Context, tab *browser.Tab, a cookiesArgs) (*Page[storage.Cookie], error) {
			cookies, err := onSite(ctx, tab, a.Site, func(site string) ([]storage.Cookie, error) { return storage.Cookies(ctx, tab, site) })
			return shown(cookies, a, func(c *storage.Cookie) (string, *string) { return c.Name, &c.Value }), err
		}),

		OnTab(Spec{Name: "cookie_set", Group: groupStorage, Summary: "Sets a cookie, and checks that the browser kept it."},
			func(ctx context.Context, tab *browser.Tab, a setCookieArgs) (OK, error) {
				return onSite(ctx, tab, a.Site, func(site string) (OK, error) {
					return Done(storage.SetCookie(ctx, tab, site, storage.Cookie{
						Name: a.Name, Value: a.Value, Domain: a.Domain, Path: a.Path, Expires: a.Expires, HTTPOnly: a.HTTPOnly,
						Secure: *cmp.Or(a.Secure, new(strings.HasPrefix(site, "https:"))), SameSite: a.SameSite,
					}))
				})
			}),

		OnTab(Spec{Name: "cookie_delete", Group: groupStorage, Summary: "Deletes a site's cookies by name.", Help: help},
			func(ctx context.Context, tab *browser.Tab, a deleteArgs) (Removed, error) {
				return removed(onSite(ctx, tab, a.Site, func(site string) (int, error) { return storage.DeleteCookies(ctx, tab, site, a.Name...) }))
			}),

		OnTab(Spec{Name: "cookies_clear", Group: groupStorage, Summary: "Deletes one site's cookies, which logs the user out of it.", Help: help},
			func(ctx context.Context, tab *browser.Tab, a siteArgs) (Removed, error) {
				return removed(onSite(ctx, tab, a.Site, func(site string) (int, error) { return storage.ClearCookies(ctx, tab, site) }))
			}),
	}
}

func areaRows() Table {
	const help = "Another site's local storage is reached through a tab that opens in the background for a moment, and makes no request."
	return Table{
		OnTab(Spec{
			Name: "storage", Group: groupStorage, ReadOnly: true, Help: help,
			Summary: "The items in local or session storage. Values are masked without secrets=1.",
		}, func(ctx context.Context, tab *browser.Tab, a storageArgs) (*Page[storage.Item], error) {
			items, err := inArea(ctx, tab, a.Site, a.Area, func(ctx context.Context, p place) ([]storage.Item, error) {
				return storage.Items(ctx, p.session, p.site, p.area)
			})
			return shown(items, a.cookiesArgs, func(item *storage.Item) (string, *string) { return item.Name, &item.Value }), err
		}),

		OnTab(Spec{Name: "storage_set", Group: groupStorage, Summary: "Sets an item in local or session storage.", Help: help},
			func(ctx context.Context, tab *browser.Tab, a setItemArgs) (OK, error) {
				return inArea(ctx, tab, a.Site, a.Area, func(ctx context.Context, p place) (OK, error) {
					return Done(storage.Set(ctx, p.session, p.site, p.area, storage.Item{Name: a.Name, Value: a.Value}))
				})
			}),

		OnTab(Spec{Name: "storage_delete", Group: groupStorage, Summary: "Deletes items from local or session storage by name.", Help: help},
			func(ctx context.Context, tab *browser.Tab, a deleteItemsArgs) (Removed, error) {
				return removed(inArea(ctx, tab, a.Site, a.Area, func(ctx context.Context, p place) (int, error) {
					return storage.Delete(ctx, p.session, p.site, p.area, a.Name...)
				}))
			}),

		OnTab(Spec{Name: "storage_clear", Group: groupStorage, Summary: "Empties one site's local or session storage.", Help: help},
			func(ctx context.Context, tab *browser.Tab, a clearItemsArgs) (Removed, error) {
				return removed(inArea(ctx, tab, a.Site, a.Area, func(ctx context.Context, p place) (int, error) {
					return storage.Clear(ctx, p.session, p.site, p.area)
				}))
			}),
	}
}
