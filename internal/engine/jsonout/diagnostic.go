package jsonout

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/render"
)

type diagnostic struct {
	Severity string       `json:"severity"`
	Summary  string       `json:"summary"`
	Detail   string       `json:"detail"`
	Address  string       `json:"address,omitempty"`
	Range    *sourceRange `json:"range,omitempty"`
	Snippet  *snippet     `json:"snippet,omitempty"`
}

type sourceRange struct {
	Filename string   `json:"filename"`
	Start    position `json:"start"`
	End      position `json:"end"`
}

type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Byte   int `json:"byte"`
}

type snippet struct {
	Context   *string            `json:"context"`
	Code      string             `json:"code"`
	StartLine int                `json:"start_line"`
	Start     int                `json:"highlight_start_offset"`
	End       int                `json:"highlight_end_offset"`
	Values    []render.Statement `json:"values"`
	Call      *functionCall      `json:"function_call,omitempty"`
}

type functionCall struct {
	CalledAs  string `json:"called_as"`
	Signature struct {
		Name        string      `json:"name"`
		Params      []parameter `json:"params"`
		Variadic    *parameter  `json:"variadic_param,omitempty"`
		ReturnType  cty.Type    `json:"return_type"`
		Description string      `json:"description,omitempty"`
	} `json:"signature"`
}

type parameter struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Nullable    bool     `json:"is_nullable,omitempty"`
	Type        cty.Type `json:"type"`
}

func newDiagnostic(report render.Report) diagnostic {
	d := diagnostic{Severity: "error", Summary: report.Summary, Detail: report.Detail, Address: report.Address}
	if report.Severity == hcl.DiagWarning {
		d.Severity = "warning"
	}
	if at := report.Range; at != nil {
		d.Range = &sourceRange{at.Filename, position(at.Start), position(at.End)}
	}
	if e := report.Excerpt; e != nil {
		d.Snippet = &snippet{Code: e.Code, StartLine: e.FirstLine, Start: e.Start, End: e.End, Values: append([]render.Statement{}, e.Values...)}
		if e.Block != "" {
			d.Snippet.Context = &e.Block
		}
		if e.CalledAs != "" {
			d.Snippet.Call = newFunctionCall(e.CalledAs, e.Function)
		}
	}
	return d
}

func newFunctionCall(name string, f function.Function) *functionCall {
	call := &functionCall{CalledAs: name}
	signature := &call.Signature
	signature.Name = name[strings.LastIndexByte(name, ':')+1:]
	signature.Params = []parameter{}
	var types []cty.Type
	for _, param := range f.Params() {
		signature.Params = append(signature.Params, parameter{Name: param.Name, Type: typeOrDynamic(param.Type)})
		types = append(types, param.Type)
	}
	if param := f.VarParam(); param != nil {
		signature.Variadic = &parameter{Name: param.Name, Type: typeOrDynamic(param.Type)}
		types = append(types, param.Type)
	}
	result, _ := f.ReturnType(types) // it fails if the type depends on the values
	signature.ReturnType = typeOrDynamic(result)
	return call
}

// typeOrDynamic replaces the types that JSON cannot spell, such as that of try's arguments.
func typeOrDynamic(ty cty.Type) cty.Type {
	if ty == cty.NilType || ty.IsCapsuleType() {
		return cty.DynamicPseudoType
	}
	return ty
}
