package generate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// providerBlock is the arguments that the document's schemes add to rest.Config, and the client's options.
type providerBlock struct {
	structure
	Options []string
}

var argumentDescriptions = map[document.SchemeKind][]string{
	document.Bearer: {"A bearer token."},
	document.Basic:  {"The user's name, for basic authentication.", "The password, for basic authentication."},
	document.OAuth2: {"The URL that issues OAuth2 tokens. It may be relative to `endpoint`.", "The OAuth2 client's identifier.", "The OAuth2 client's secret."},
}

func (g *generator) providerBlock() (b providerBlock) {
	p := g.provider
	if p.Title != "" {
		b.describeModel("Manages objects through this API: "+p.Title, false)
	}
	if p.BasePath != "" {
		b.Options = append(b.Options, fmt.Sprintf("rest.BasePath(%q)", p.BasePath))
	}
	names := gosource.Reserving("Config", "Describe", "Customize", "FromEnv")
	for _, c := range p.Credentials {
		var values []string
		for i, argument := range c.Arguments {
			f := &field{Name: names.Claim(gosource.Exported(argument), gosource.Exported(argument)+"Value"), Type: "string"}
			options, text := []string{"optional"}, "An API key."
			if texts := argumentDescriptions[c.Kind]; texts != nil {
				text = texts[i]
			}
			if i == len(c.Arguments)-1 {
				options, text = append(options, "sensitive"), strings.TrimSpace(text+" "+c.Description)
			}
			f.Tag = gosource.Tag(f.Name, argument, options)
			b.Fields, values = append(b.Fields, f), append(values, "m."+f.Name)
			b.Describe = append(b.Describe, fmt.Sprintf("plumb.String(s, %s).Doc(%q).Env(%q)", f.address(), text, p.EnvPrefix+"_"+strings.ToUpper(argument)))
		}
		b.Options = append(b.Options, clientOption(c, strings.Join(values, ", ")))
	}
	return b
}

func clientOption(c model.Credential, values string) string {
	if c.Kind == document.APIKey {
		place := cmp.Or(map[string]string{"query": "Query", "cookie": "Cookie"}[c.In], "Header")
		return fmt.Sprintf("rest.%sKey(%q, %s)", place, c.Parameter, values)
	}
	return fmt.Sprintf("rest.%s(%s)", map[document.SchemeKind]string{document.Bearer: "Bearer", document.Basic: "Basic", document.OAuth2: "OAuth2"}[c.Kind], values)
}
