package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/espai/espai/internal/catalog"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/registry"
)

// host is a running host's HTTP API.
type host struct {
	url          *url.URL
	token, agent string
	client       http.Client
}

// connect finds the host, once.
func (s *shell) connect(ctx context.Context) error {
	if s.host != nil {
		return nil
	}
	address, token := s.Getenv("ESPAI_URL"), s.Getenv("ESPAI_TOKEN")
	if address == "" {
		in, err := listedHost(ctx, cmp.Or(s.browser, s.Getenv("ESPAI_PROFILE")))
		if err != nil {
			return failure{err}
		}
		address, token = in.URL(), in.Token
	}
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" || u.Port() == "" {
		return errors.New("ESPAI_URL must be http://HOST:PORT")
	}
	s.host = &host{url: u, token: strings.TrimSpace(token), agent: cmp.Or(s.Getenv("ESPAI_AGENT"), "espai"), client: http.Client{
		Transport:     &http.Transport{}, // no proxy sees the token
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	return nil
}

func listedHost(ctx context.Context, profile string) (registry.Instance, error) {
	file, err := registry.Default()
	if err != nil {
		return registry.Instance{}, err
	}
	hosts, err := file.List(ctx)
	if err != nil {
		return registry.Instance{}, err
	}
	in, err := registry.Choose(hosts, profile)
	if errors.Is(err, fault.Ambiguous) {
		err = fmt.Errorf("%w. Give the name with --browser, or in ESPAI_PROFILE", err)
	}
	return in, err
}

// describe returns one command, or for "" all.
func (s *shell) describe(ctx context.Context, name string) (entries []catalog.Entry, err error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	reply, err := s.host.do(ctx, strings.TrimSuffix("/commands/"+url.PathEscape(strings.ReplaceAll(name, "-", "_")), "/"), nil)
	if err != nil {
		return nil, err
	}
	if reply.status == http.StatusNotFound {
		return nil, failure{errors.New("the running host is older than this program: restart the browser")}
	}
	return entries, reply.decode(&entries)
}

// lastTab never gives a tab of the user's or of another agent's.
func (h *host) lastTab(ctx context.Context) (last int, err error) {
	reply, err := h.do(ctx, "/cmd", step{Command: "tabs"})
	if err != nil {
		return 0, err
	}
	var listed []struct {
		ID, Opener int
		Agent      string
		Shared     bool
	}
	if err := reply.decode(&listed); err != nil {
		return 0, err
	}
	for _, tab := range listed {
		if tab.Agent == h.agent && tab.Opener == 0 && !tab.Shared {
			last = max(last, tab.ID)
		}
	}
	if last == 0 {
		return 0, errors.New("you have no tab open: `espai open URL` opens one, and --tab names any of `espai tabs`")
	}
	return last, nil
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// do posts a body, or with nil gets.
func (h *host) do(ctx context.Context, path string, body any) (*reply, error) {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		data, _ = json.Marshal(body) // it was parsed from text
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+h.url.Host+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Host = "127.0.0.1:" + h.url.Port() // what the guard wants, also at the far end of a forward
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Espai": {"1"}, "X-Espai-Agent": {h.agent}}
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	response, err := h.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return nil, failure{fmt.Errorf("the host at %s did not answer: %w", h.url.Host, cmp.Or(errors.Unwrap(err), err))}
	}
	return &reply{response.StatusCode, response.Header, data}, nil
}

func (r *reply) err() error {
	if r.status == http.StatusOK {
		return nil
	}
	var why struct{ Error, Message string }
	if json.Unmarshal(r.body, &why) != nil {
		return failure{fmt.Errorf("the host answered %d", r.status)}
	}
	err := errors.New(why.Error + ": " + ownWords.Replace(why.Message))
	if r.status == http.StatusBadRequest {
		return err
	}
	return failure{err}
}

// ownWords turns the advice that is meant for curl into commands.
var ownWords = strings.NewReplacer("GET /help/", "espai help ", "GET /tabs", "espai tabs", "GET / lists", "espai help lists",
	"; GET / lists them all", "; espai help lists them all, and espai-host has install and doctor",
	"timeout_ms", "--timeout-ms", "force=1", "--force", `dialog {"accept":true} or false`, "espai dialog true, or false")

func (r *reply) decode(value any) error {
	if err := r.err(); err != nil {
		return err
	}
	if err := json.Unmarshal(r.body, value); err != nil {
		return failure{fmt.Errorf("the answer is not an espai host's: %w", err)}
	}
	return nil
}
