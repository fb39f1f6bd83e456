package tabstate

import "time"

// ActivationSpan is how long after a click or a key the browser lets a page open a popup or a file chooser.
const ActivationSpan = 5 * time.Second

// attribution tells what a tab does because of espai from what it does for its user.
type attribution struct {
	actions int  // those that are running
	on      bool // from an action's start until ActivationSpan after its end
	timer   *time.Timer

	scripts     int // callers' scripts that are running
	scriptEnded time.Time
}

func (a *attribution) driven() bool {
	return a.actions > 0 || a.on || a.scripts > 0 || time.Since(a.scriptEnded) < ActivationSpan
}

func (a *attribution) reset() {
	if a.timer != nil {
		a.timer.Stop() // or it would keep a closed tab in memory
	}
	*a = attribution{actions: a.actions, scripts: a.scripts}
}

// BeginAction attributes what the tab does to espai, from now until [ActivationSpan] after end is called.
func (s *State) BeginAction() (end func()) {
	a := &s.attribution
	change := func(edit func()) {
		s.update(func() {
			edit()
			s.listener.Changed(s.status())
		})
	}
	change(func() { a.actions, a.on = a.actions+1, s.attached })
	return func() {
		change(func() {
			if a.actions--; a.timer != nil {
				a.timer.Reset(ActivationSpan)
			} else if a.on {
				a.timer = time.AfterFunc(ActivationSpan, func() { change(func() { a.on = a.on && a.actions > 0 }) })
			}
		})
	}
}

// BeginScript notes that a caller's code runs in the page, until end is called.
func (s *State) BeginScript() (end func()) {
	a := &s.attribution
	s.update(func() { a.scripts++ })
	return func() { s.update(func() { a.scripts, a.scriptEnded = a.scripts-1, time.Now() }) }
}
