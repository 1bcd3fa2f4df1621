package state

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	formatVersion = 4
	taintedStatus = "tainted"
)

// The types below are format 4, with their fields in Terraform's order.

type fileJSON struct {
	Version          int                   `json:"version"`
	TerraformVersion string                `json:"terraform_version"`
	Serial           uint64                `json:"serial"`
	Lineage          string                `json:"lineage"`
	Outputs          map[string]outputJSON `json:"outputs"`
	Resources        []resourceJSON        `json:"resources"`
	Checks           orNull[checkJSON]     `json:"check_results"`
}

type outputJSON struct {
	Value     jsontext.Value `json:"value"`
	Type      jsontext.Value `json:"type"`
	Sensitive bool           `json:"sensitive,omitzero"`
}

type resourceJSON struct {
	Module    string         `json:"module,omitzero"`
	Mode      string         `json:"mode"`
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Provider  string         `json:"provider"`
	Instances []instanceJSON `json:"instances"`
	Each      string         `json:"each,omitzero"` // from Terraform 0.12; the keys say the same
	Extra     jsontext.Value `json:",embed"`        //nolint:staticcheck // an option of JSON v2
}

type instanceJSON struct {
	Key                 jsontext.Value    `json:"index_key,omitzero"`
	Status              string            `json:"status,omitzero"`
	Deposed             string            `json:"deposed,omitzero"`
	SchemaVersion       int64             `json:"schema_version"`
	Attributes          jsontext.Value    `json:"attributes,omitzero"`
	FlatAttributes      map[string]string `json:"attributes_flat,omitzero"`
	Sensitive           [][]stepJSON      `json:"sensitive_attributes"`
	IdentityVersion     int64             `json:"identity_schema_version"`
	Identity            jsontext.Value    `json:"identity,omitzero"`
	Private             []byte            `json:"private,omitempty"`
	Dependencies        []string          `json:"dependencies,omitzero"`
	CreateBeforeDestroy bool              `json:"create_before_destroy,omitzero"`
	SkipDestroy         bool              `json:"skip_destroy,omitzero"`
	Extra               jsontext.Value    `json:",embed"` //nolint:staticcheck // an option of JSON v2
}

const (
	attributeStep = "get_attr"
	indexStep     = "index"
)

type stepJSON struct {
	Type  string         `json:"type"`
	Value jsontext.Value `json:"value"`
}

type checkJSON struct {
	Kind      string                    `json:"object_kind"`
	Block     string                    `json:"config_addr"`
	Status    Status                    `json:"status"`
	Instances orNull[checkInstanceJSON] `json:"objects"`
}

type checkInstanceJSON struct {
	Address  string   `json:"object_addr"`
	Status   Status   `json:"status"`
	Failures []string `json:"failure_messages,omitempty"`
}

// orNull is a list that Terraform writes as null when it is empty.
type orNull[T any] []T

func (list orNull[T]) MarshalJSONTo(to *jsontext.Encoder) error {
	if len(list) == 0 {
		return to.WriteToken(jsontext.Null)
	}
	return json.MarshalEncode(to, []T(list))
}
