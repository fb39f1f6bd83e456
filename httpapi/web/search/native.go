package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// DefaultModel is the model that OpenAI's guide to web search recommends.
const DefaultModel = "gpt-6-astra"

// NativeOptions set up the web search tool of OpenAI's Responses API.
type NativeOptions struct {
	// Enabled lets [Auto] ask it. Each search costs money, so a key alone does not.
	Enabled bool
	APIKey  string
	Model   string // DefaultModel by default
	BaseURL string // https://api.openai.com/v1 by default
}

type nativeResponse struct {
	Status string `json:"status"`
	Error  struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Output []struct {
		Type    string `json:"type"`
		Status  string `json:"status"`
		Content []struct {
			Text        string `json:"text"`
			Refusal     string `json:"refusal"`
			Annotations []struct {
				Type  string `json:"type"`
				Title string `json:"title"`
				URL   string `json:"url"`
			} `json:"annotations"`
		} `json:"content"`
	} `json:"output"`
}

func (c *Client) askNative(ctx context.Context, query Query, answer *Answer) error {
	if c.Native.APIKey == "" {
		return fault.BadRequest.Errorf("no key: set OPENAI_API_KEY, or search.native.api_key in the settings")
	}
	if len(query.Text) > 4000 {
		return fault.BadRequest.Errorf("it takes at most 4000 bytes; shorten the query")
	}
	body, err := protocol.Marshal(map[string]any{
		"model":        cmp.Or(c.Native.Model, DefaultModel),
		"instructions": fmt.Sprintf("Search the web for the input. Sum up what you find in a few sentences, and cite at most %d sources.", query.MaxResults),
		"input":        query.Text,
		"tools":        []map[string]string{{"type": "web_search"}},
		"tool_choice":  "required", // or the model may answer from memory
		"store":        false,
	})
	if err != nil {
		return err
	}
	reply, err := c.send(ctx, request{
		method: http.MethodPost, body: string(body),
		url:    endpoint(c.Native.BaseURL, "https://api.openai.com/v1", "/responses"),
		header: http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + c.Native.APIKey}},
	})
	if err != nil {
		return err
	}
	var response nativeResponse
	err = protocol.Unmarshal(reply.body, &response)
	switch {
	case reply.status != http.StatusOK:
		return reply.refusal(response.Error.Code, response.Error.Message)
	case err != nil, response.Status == "":
		return errShape
	case response.Status != "completed":
		return fmt.Errorf("the response is %s: %s", response.Status, cmp.Or(response.Error.Message, response.Incomplete.Reason, "no reason was given"))
	}
	return response.read(answer)
}

func (r *nativeResponse) read(answer *Answer) error {
	searched := false
	for _, item := range r.Output {
		searched = searched || item.Type == "web_search_call" && item.Status == "completed"
		if item.Type != "message" || !searched {
			continue
		}
		for _, part := range item.Content {
			if part.Refusal != "" {
				return errors.New("the model refused: " + part.Refusal)
			}
			answer.Summary = strings.TrimSpace(answer.Summary + "\n\n" + part.Text)
			for _, note := range part.Annotations {
				if note.Type == "url_citation" {
					answer.add(note.Title, note.URL, "")
				}
			}
		}
	}
	if !searched {
		return errors.New("the model completed no search; check that search.native.model has the web_search tool")
	}
	if answer.Summary == "" {
		return errShape
	}
	return nil
}
