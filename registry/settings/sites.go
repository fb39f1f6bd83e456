package settings

// Sites is the section [sites]. It converts to a browser.Sites, which says what it means.
type Sites struct {
	Allow []string `toml:"allow" form:"site"`
	Deny  []string `toml:"deny"  form:"site"`
}

// Sites returns the section [sites].
func (s *Settings) Sites() (Sites, error) { return section(s, "sites", s.values.Sites) }
