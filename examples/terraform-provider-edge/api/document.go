package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// document is a JSON object whose numbers are kept exactly.
type document map[string]any

func (d *document) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(d))
}

// accept returns a request as the service stores it.
func accept(request any) (document, error) {
	text, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	object := document{}
	if err := json.Unmarshal(text, &object); err != nil || object == nil {
		return nil, fmt.Errorf("400 bad request: a %T is not a JSON object", request)
	}
	tidy(object)
	return object, nil
}

// tidy does what real APIs do to a request: it drops nulls and empty lists, and reorders the other lists.
func tidy(object map[string]any) {
	for name, member := range object {
		switch member := member.(type) {
		case nil:
			delete(object, name)
		case map[string]any:
			tidy(member)
		case []any:
			if len(member) == 0 {
				delete(object, name)
			}
			slices.Reverse(member)
			slices.SortStableFunc(member, func(a, b any) int { return cmp.Compare(rank(a), rank(b)) })
		}
	}
}

// rank puts the objects of a collection that have field_1 set first.
func rank(element any) int {
	if object, _ := element.(map[string]any); object["field_1"] == true {
		return 0
	}
	return 1
}
