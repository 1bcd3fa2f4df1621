package onplumb

import (
	"context"
	"encoding/json"
	"math"
	"strings"

	"github.com/plumb-tf/plumb"
)

type named struct {
	ID   string `tf:",computed,identity"`
	Name string
}

type child struct {
	named
	Note string `tf:",optional"`
}

type group struct {
	named
	Members []string `tf:",optional"`
}

type soundGroup struct {
	named
	Members []string `tf:",optional,unordered"`
}

type host struct {
	named
	Hostname string `tf:",optional"`
}

type soundHost host

func (m *soundHost) Describe(s *plumb.Schema) { plumb.String(s, &m.Hostname).IgnoreCase() }

type login struct {
	named
	Secret string `tf:",optional,sensitive"`
}

type soundLogin struct {
	named
	Secret string `tf:",optional,sensitive,noread"`
}

type note struct {
	named
	Revision int64 `tf:",computed"`
}

type soundNote struct {
	named
	Revision int64 `tf:",volatile"`
}

type disk struct {
	named
	Size *int64
}

// soundDisk has an API that takes zero for its default, which is no fault of the provider.
type soundDisk struct {
	named
	Size *int64 `tf:",optional,computed"`
}

// pool overrules a configured value.
type pool child

func (m *pool) Describe(s *plumb.Schema) {
	plumb.String(s, &m.Note).ModifyFunc("is in lower case", func(_ context.Context, p *plumb.Plan[string]) error {
		if text, known := p.Config().Get(); known {
			p.Set(strings.ToLower(text))
		}
		return nil
	})
}

type soundPool child

func (m *soundPool) Describe(s *plumb.Schema) { plumb.String(s, &m.Note).IgnoreCase() }

type soundGauge struct {
	named
	Load float64 `tf:",computed"`
}

// gauge decodes the API's answer into a number that Terraform does not have.
type gauge soundGauge

func (m *gauge) UnmarshalJSON(text []byte) error {
	m.Load = math.NaN()
	return json.Unmarshal(text, &m.named)
}
