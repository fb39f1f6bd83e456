// Package model asks any OpenAI-compatible chat endpoint one question.
package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	defaultBaseURL = "https://api.openai.com/v1"
	defaultTimeout = time.Minute
	maxReply       = 1 << 20
)

// Client is an endpoint and a model on it. It is safe for concurrent use.
type Client struct {
	// BaseURL is what /chat/completions is added to. The default is OpenAI's.
	BaseURL string
	// APIKey is sent as a bearer token, if it is set. It appears in no error.
	APIKey string
	// Name is the model's.
	Name string
	// Timeout bounds one answer. The default is a minute.
	Timeout time.Duration
}

// Format prints the model's name alone, so that the key reaches no log.
func (c Client) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, c.Name) }

// MarshalText does the same for encoders.
func (c Client) MarshalText() ([]byte, error) { return []byte(c.Name), nil }

// Answer is what a model said, which is untrusted, and what that cost.
type Answer struct {
	Text   string
	Model  string
	Tokens int
	Cost   float64 // if the endpoint states it
}

// Ask sends instructions and a question.
func (c *Client) Ask(ctx context.Context, instructions, question string) (*Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, defaultTimeout))
	defer cancel()
	body, err := protocol.Marshal(map[string]any{"model": c.Name, "messages": []map[string]string{
		{"role": "system", "content": instructions}, {"role": "user", "content": question},
	}})
	if err != nil {
		return nil, err
	}
	status, data, err := c.post(ctx, body)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the URL may hold a password
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fault.Timeout.Errorf("the model did not answer in time; raise timeout_ms, here or under [model]")
	case err != nil:
		return nil, fault.NavigationFailed.Errorf("the model's endpoint failed (%w); check base_url under [model]", err)
	case status != http.StatusOK:
		// Endpoints quote the key in their refusals, whole or in part, so the body is not shown.
		return nil, fault.NavigationFailed.Errorf("the model's endpoint answered %d %s; %s", status, http.StatusText(status), advice(status))
	case len(data) > maxReply:
		return nil, fault.TooLarge.Errorf("the model's answer is over 1 MiB")
	}
	return c.decode(data)
}

func (c *Client) post(ctx context.Context, body []byte) (status int, data []byte, err error) {
	address := strings.TrimRight(cmp.Or(c.BaseURL, defaultBaseURL), "/") + "/chat/completions"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	// The key and the page's text go to the one address that the user named.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	return response.StatusCode, data, err
}

func advice(status int) string {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "check api_key under [model]"
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return "try again later"
	}
	return "check the model's name, and base_url under [model]"
}

func (c *Client) decode(data []byte) (*Answer, error) {
	var reply struct {
		Choices []struct {
			Message struct {
				Content string `json:"content"`
			} `json:"message"`
		} `json:"choices"`
		Usage struct {
			Prompt     int     `json:"prompt_tokens"`
			Completion int     `json:"completion_tokens"`
			Total      int     `json:"total_tokens"`
			Cost       float64 `json:"cost"`
		} `json:"usage"`
	}
	if protocol.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return nil, fault.NavigationFailed.Errorf("the model's endpoint sent no chat completion; check base_url under [model]")
	}
	text, usage := reply.Choices[0].Message.Content, reply.Usage
	if len(c.APIKey) >= 8 { // a local server's stand-in, such as "x", is no secret
		text = strings.ReplaceAll(text, c.APIKey, "[secret]")
	}
	return &Answer{text, c.Name, max(usage.Total, usage.Prompt+usage.Completion, 0), usage.Cost}, nil
}

// Object returns the part of the answer from its first brace to its last, since
// models wrap JSON in prose and fences.
func (a *Answer) Object() []byte {
	from, to := strings.Index(a.Text, "{"), strings.LastIndex(a.Text, "}")
	if from < 0 || to < from {
		return []byte(a.Text)
	}
	return []byte(a.Text[from : to+1])
}
