package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// function is a compiled Function. Each parameter, and the result, is the one field of a model.
type function struct {
	*Function
	takesContext bool
	parameters   []*attrtree.Model
	result       *attrtree.Model
}

func (s *Server) registerFunctions() {
	s.functions = make(map[string]func() (*function, error), len(s.provider.Functions))
	for _, f := range s.provider.Functions {
		if s.functions[f.Name] != nil {
			s.faults = append(s.faults, fmt.Errorf("function %s is declared twice; rename or remove one", f.Name))
		}
		s.functions[f.Name] = sync.OnceValues(func() (*function, error) {
			compiled, err := s.compileFunction(f)
			return compiled, prefixed("function "+f.Name, err)
		})
	}
}

var identifier = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

func (s *Server) compileFunction(f *Function) (*function, error) {
	switch {
	case !identifier.MatchString(f.Name):
		return nil, errors.New("the name is not valid in Terraform; use a-z, 0-9 and _")
	case f.Go.Kind() != reflect.Func || f.Go.IsNil():
		return nil, errors.New("plumb.Function was given nil, or something that is no function; pass a Go function")
	}
	t, errorType := f.Go.Type(), reflect.TypeFor[error]()
	if t.NumOut() == 0 || t.NumOut() > 2 || t.Out(0) == errorType || t.NumOut() == 2 && t.Out(1) != errorType {
		return nil, fmt.Errorf("the Go function is a %s; return one value, or a value and an error", t)
	}
	compiled := &function{Function: f, takesContext: t.NumIn() > 0 && t.In(0) == reflect.TypeFor[context.Context]()}
	var ins []reflect.Type
	for i := range t.NumIn() {
		if t.IsVariadic() && i == t.NumIn()-1 {
			ins = append(ins, t.In(i).Elem())
		} else if i > 0 || !compiled.takesContext {
			ins = append(ins, t.In(i))
		}
	}
	if len(f.Parameters) > 0 && len(f.Parameters) != len(ins) {
		return nil, fmt.Errorf("Param names %d parameters, and the Go function has %d; call it once for each but the context", len(f.Parameters), len(ins)) //nolint:staticcheck // a name
	}

	var faults []error
	taken := map[string]bool{}
	for i, in := range ins {
		p := Parameter{Name: "arg" + strconv.Itoa(i+1)}
		if len(f.Parameters) > 0 {
			p = f.Parameters[i]
		}
		if !attrtree.IsValidName(p.Name) || taken[p.Name] {
			return nil, fmt.Errorf("the parameter name %q is repeated or not valid; give each its own, of a-z, 0-9 and _", p.Name)
		}
		taken[p.Name] = true
		model, err := s.compileValue(p, in)
		compiled.parameters, faults = append(compiled.parameters, model), append(faults, prefixed("parameter "+p.Name, err))
	}
	var err error
	compiled.result, err = s.compileValue(Parameter{Name: "result"}, t.Out(0))
	return compiled, errors.Join(append(faults, prefixed("result", err))...)
}

func (s *Server) compileValue(p Parameter, t reflect.Type) (*attrtree.Model, error) {
	tag := p.Name + ","
	if t.Kind() == reflect.Interface {
		tag += "optional,"
	}
	holder := reflect.StructOf([]reflect.StructField{{Name: "Value", Type: t, Tag: reflect.StructTag("tf:" + strconv.Quote(tag))}})
	model, err := attrtree.Compile(holder, attrtree.Options{Language: s.provider.Language, Purpose: attrtree.ForFunction})
	if err == nil && p.Doc != "" {
		model.Root.Fields[0].Doc = p.Doc
	}
	return model, err
}

// signatures describes the functions, all of which must have compiled.
func (s *Server) signatures() map[string]*tfprotov6.Function {
	signatures := make(map[string]*tfprotov6.Function, len(s.functions))
	for name, compile := range s.functions {
		f, _ := compile()
		signature := &tfprotov6.Function{
			Summary:            f.Summary,
			Description:        f.Doc,
			DescriptionKind:    tfprotov6.StringKindMarkdown,
			DeprecationMessage: f.Deprecation,
			Return:             &tfprotov6.FunctionReturn{Type: f.result.Root.Fields[0].ProtocolType(false)},
		}
		for _, model := range f.parameters {
			n := model.Root.Fields[0]
			signature.Parameters = append(signature.Parameters, &tfprotov6.FunctionParameter{
				Name:            n.Name,
				Description:     n.Description(),
				DescriptionKind: tfprotov6.StringKindMarkdown,
				Type:            n.ProtocolType(true),
				AllowNullValue:  n.Is(attrtree.Optional),
			})
		}
		if last := len(f.parameters) - 1; f.Go.Type().IsVariadic() {
			signature.Parameters, signature.VariadicParameter = signature.Parameters[:last], signature.Parameters[last]
		}
		signatures[name] = signature
	}
	return signatures
}

// GetFunctions describes the functions.
func (s *Server) GetFunctions(ctx context.Context, _ *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	resp := &tfprotov6.GetFunctionsResponse{}
	resp.Diagnostics = s.serve(ctx, wrongDeclaration, func(*request) error {
		for _, f := range s.provider.Functions {
			if _, err := s.functions[f.Name](); err != nil {
				return err
			}
		}
		resp.Functions = s.signatures()
		return nil
	})
	return resp, nil
}
