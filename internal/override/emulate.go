package override

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/session"
)

// Emulate edits what the tab emulates. edit gets a copy of the present settings; nil only reads them.
// notes say what reaches beyond the tab, and what the page still lacks.
func (o *Set) Emulate(ctx context.Context, edit func(*emulation.Settings)) (to emulation.Settings, notes []string, err error) {
	notes, err = change(ctx, o, func(ctx context.Context) (_ []string, err error) {
		o.mu.Lock()
		from := o.emulated
		o.mu.Unlock()
		if to = from.Clone(); edit != nil {
			defer o.tab.KeepAwake()() // a hidden page hears nothing of its new size or media
			edit(&to)
		}
		if len(to.Permissions) == 0 {
			to.Origin = ""
		} else if to.Origin, err = o.tab.Origin(ctx, to.Origin); err != nil {
			return nil, err
		}
		if err := to.Validate(); err != nil {
			return nil, err
		}
		if err := o.emulate(ctx, from, to.Clone()); err != nil {
			_ = o.emulate(ctx, to, from) // it is sent whatever has become of ctx
			return nil, err
		}
		return o.emulationNotes(to), nil
	})
	return to, notes, err
}

func (o *Set) emulate(ctx context.Context, from, to emulation.Settings) error {
	err := o.apply(ctx,
		func() error { o.emulated = to; return nil },
		func(ctx context.Context, s *session.Session) func() error {
			return emulation.Start(ctx, s, roleOf(s), from, to)
		})
	if before := from.Shared(); !before.IsZero() && !reflect.DeepEqual(before, to.Shared()) {
		o.resendShared()
		o.resendSharedLater()
	}
	return err
}

func roleOf(s *session.Session) emulation.Role {
	switch {
	case s.Parent == nil:
		return emulation.Tab
	case s.HasPage():
		return emulation.Frame
	}
	return emulation.Worker
}

// resendShared follows the end of settings that belong to a whole process, and gives the sessions of all tabs theirs again.
func (o *Set) resendShared() {
	for _, other := range o.all() {
		other.mu.Lock()
		for s := range other.sessions {
			if s.HasPage() {
				emulation.Restore(o.tab.Host.Tasks.Context(), s, roleOf(s), other.emulated)
			}
		}
		other.mu.Unlock()
	}
}

// resendSharedLater is for a renderer, which lets go of a session some time after the browser does. No event tells when.
func (o *Set) resendSharedLater() {
	tasks := o.tab.Host.Tasks
	tasks.Go(func() {
		for _, delay := range []time.Duration{0, 100 * time.Millisecond, time.Second, 4 * time.Second} {
			if async.Sleep(tasks.Context(), delay) != nil {
				return
			}
			o.resendShared()
		}
	})
}

func (o *Set) emulationNotes(s emulation.Settings) (notes []string) {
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
	hasShared := slices.ContainsFunc(o.tab.Sessions(), func(s *session.Session) bool { return s.Shared })
	if hasShared && !s.IsZero() {
		notes = append(notes, "this also holds for the site's service worker, which its other tabs use")
	}
	return notes
}
