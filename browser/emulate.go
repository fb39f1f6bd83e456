package browser

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/espai/espai/browser/emulation"
)

// Emulated is what a tab emulates.
type Emulated struct {
	emulation.Settings
	// Notes say what reaches beyond the tab, and what the page still lacks.
	Notes []string `json:"notes,omitempty"`
}

// Emulate edits what the tab emulates, in its frames and workers too, until it is released.
// change gets a copy of the present settings; nil only reads them. Permissions with no Origin
// are for the tab's own. If any setting is refused, all stay as they were.
func (o Overrides) Emulate(ctx context.Context, change func(*emulation.Settings)) (*Emulated, error) {
	t := o.tab
	return changing(ctx, t, func(ctx context.Context) (_ *Emulated, err error) {
		from := get(t, func() emulation.Settings { return t.standing.emulated })
		to := from.Clone()
		if change != nil {
			defer t.keepAwake()() // a hidden page hears nothing of its new size or media
			change(&to)
		}
		if len(to.Permissions) == 0 {
			to.Origin = ""
		} else if to.Origin, err = Origin(ctx, t, to.Origin); err != nil {
			return nil, err
		}
		if err := to.Validate(); err != nil {
			return nil, err
		}
		if err := t.emulate(ctx, from, to.Clone()); err != nil {
			_ = t.emulate(ctx, to, from) // it is sent whatever has become of ctx
			return nil, err
		}
		return &Emulated{to, t.emulationNotes(to)}, nil
	})
}

func (t *Tab) emulate(ctx context.Context, from, to emulation.Settings) error {
	err := t.stand(ctx,
		func() error { t.standing.emulated = to; return nil },
		func(ctx context.Context, s *session) func() error { return s.emulate(ctx, from, to) })
	if before := from.Shared(); !before.IsZero() && !reflect.DeepEqual(before, to.Shared()) {
		t.browser.restoreShared()
	}
	return err
}

func (s *session) emulate(ctx context.Context, from, to emulation.Settings) (wait func() error) {
	return emulation.Start(ctx, s, s.role(), from, to)
}

func (s *session) role() emulation.Role {
	switch {
	case s.parent == nil:
		return emulation.Tab
	case s.hasPage():
		return emulation.Frame
	}
	return emulation.Worker
}

// restoreShared follows the end of a session's shared settings, and gives the other sessions theirs again.
func (b *Browser) restoreShared() {
	b.resendShared()
	// A renderer lets go of a session some time after the browser does, and no event tells when.
	b.tasks.Go(func() {
		for _, delay := range []time.Duration{100 * time.Millisecond, time.Second, 4 * time.Second} {
			if sleep(b.life, delay) != nil {
				return
			}
			b.resendShared()
		}
	})
}

func (b *Browser) resendShared() {
	for _, t := range b.known() {
		t.update(func() {
			for _, s := range t.sessions() {
				if t.attached && s.hasPage() {
					emulation.Restore(b.life, s, s.role(), t.standing.emulated)
				}
			}
		})
	}
}

func (t *Tab) emulationNotes(s emulation.Settings) (notes []string) {
	if len(s.Permissions) > 0 {
		notes = append(notes, "the permissions hold in every tab of "+s.Origin+", the user's too, until this tab is reset, released or closed")
	}
	if granted := s.Permissions["geolocation"] == "granted"; granted {
		notes = append(notes, "where no position is emulated, the site can read the real one")
	} else if s.Geolocation != nil {
		notes = append(notes, `the page reads the position only with the permission: add "permissions":{"geolocation":"granted"} if it lacks that`)
	}
	if s.Locale != "" || s.Timezone != "" || s.CPU > 1 {
		notes = append(notes, "locale, timezone and cpu also reach tabs that share a process with this one")
	}
	hasShared := get(t, func() bool { return slices.ContainsFunc(t.sessions(), func(s *session) bool { return s.shared }) })
	if hasShared && !s.IsZero() {
		notes = append(notes, "this also holds for the site's service worker, which its other tabs use")
	}
	return notes
}
