package private

import (
	"bytes"
	"encoding/json"
)

// AppendTexts appends the strings and numbers that the author has stored.
func (s *State) AppendTexts(texts []string) []string {
	for key := range s.snapshot() {
		var stored json.RawMessage
		if found, _ := s.Get(key, &stored); found {
			texts = AppendTexts(texts, stored)
		}
	}
	return texts
}

// AppendTexts appends the strings and numbers of a JSON text, without its keys.
func AppendTexts(texts []string, text []byte) []string {
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&decoded) // what is not JSON is not stored
	return appendLeaves(texts, decoded)
}

func appendLeaves(texts []string, v any) []string {
	switch v := v.(type) {
	case string:
		return append(texts, v)
	case json.Number:
		return append(texts, string(v))
	case []any:
		for _, elem := range v {
			texts = appendLeaves(texts, elem)
		}
	case map[string]any:
		for _, elem := range v {
			texts = appendLeaves(texts, elem)
		}
	}
	return texts
}
