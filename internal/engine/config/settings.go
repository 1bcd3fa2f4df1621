package config

import (
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// settings holds what a directory's terraform blocks say.
type settings struct {
	versions           []versionRule
	versionsOverridden bool // by the file at hand
	requirements       map[string]*Requirement
	requirementsBlock  *hcl.Block
	providerMeta       map[string]*hcl.Block
	storage            *hcl.Block // backend or cloud
}

type versionRule struct {
	allowed version.Constraints
	at      hcl.Range
}

var (
	terraformSchema = schema("required_version experiments language",
		"required_providers", "provider_meta provider", "backend type", "cloud", "state_store type", "encryption")
	backendSchema = schema("path workspace_dir")
	backendTypes  = []string{"azurerm", "cloud", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oci", "oss", "pg", "remote", "s3"}
)

func (d *directory) terraform(block *hcl.Block) {
	content := d.content(block.Body, terraformSchema)
	if attr := content.Attributes["required_version"]; attr != nil {
		if d.overriding && !d.versionsOverridden {
			d.versions, d.versionsOverridden = nil, true
		}
		d.versions = append(d.versions, versionRule{d.versionArgument(attr), attr.Range})
	}
	if attr := content.Attributes["experiments"]; attr != nil {
		d.fail(attr.NameRange, "Module uses experimental features", "Plumb, like a release of Terraform, has no experiments. Remove this argument; optional attributes no longer need it.")
	}
	if attr := content.Attributes["language"]; attr != nil {
		switch edition := hcl.ExprAsKeyword(attr.Expr); edition {
		case "TF2021":
		case "":
			d.fail(attr.Expr.Range(), "Invalid language edition", "An edition is a keyword without quotes: language = TF2021.")
		default:
			d.fail(attr.Expr.Range(), "Unsupported language edition", "The only edition is TF2021, not %s.", edition)
		}
	}
	for _, nested := range content.Blocks {
		switch nested.Type {
		case "required_providers":
			d.requiredProviders(nested)
		case "provider_meta":
			d.meta(nested)
		case "state_store", "encryption":
			d.unsupported(nested)
		default:
			d.stateStorage(nested)
		}
	}
}

// versionArgument reads a constraint from an argument, in which null allows any version.
func (d *directory) versionArgument(attr *hcl.Attribute) version.Constraints {
	value, diags := attr.Expr.Value(nil)
	if !d.add(constant(attr, diags)) || value.IsNull() || !value.IsKnown() {
		return nil
	}
	if text, err := convert.Convert(value, cty.String); err == nil {
		value = text
	}
	return d.versionConstraint(value, attr.Expr.Range())
}

func (d *directory) versionConstraint(value cty.Value, at hcl.Range) version.Constraints {
	if value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		if constraints, err := version.NewConstraint(value.AsString()); err == nil {
			return constraints
		}
	}
	d.fail(at, "Invalid version constraint", constraintForm)
	return nil
}

const constraintForm = `A constraint is a plain string, such as "1.2.3", "~> 1.2" or ">= 1.2, < 2.0".`

func (d *directory) meta(block *hcl.Block) {
	name := block.Labels[0]
	if !d.providerName(name, block.DefRange) || d.overriding {
		return
	}
	if first, taken := d.providerMeta[name]; taken {
		d.duplicate("Duplicate provider_meta block", "The provider_meta of "+name, first.DefRange, block.DefRange)
	}
	d.providerMeta[name] = block
	attrs, _ := block.Body.JustAttributes() // a plan holds the block to its provider's schema
	for _, attr := range attrs {
		_, diags := attr.Expr.Value(nil)
		d.add(constant(attr, diags))
	}
}

func (d *directory) stateStorage(block *hcl.Block) {
	// An override file replaces the block of another file.
	if d.storage != nil && (!d.overriding || d.storage.DefRange.Filename == block.DefRange.Filename) {
		at, summary := block.DefRange, "Duplicate 'backend' configuration block"
		if block.Type == "cloud" {
			summary = "Duplicate HCP Terraform configurations"
		} else if d.overriding {
			summary = "Duplicate backend configuration"
		}
		if block.Type != d.storage.Type {
			summary = "Conflicting 'cloud' and 'backend' configuration blocks are present"
			if d.storage.Type == "backend" {
				at = d.storage.DefRange
			}
		}
		d.fail(at, summary, "The state is kept in one place, but both %s and %s name one. Remove one of the two.", line(d.storage.DefRange), line(block.DefRange))
		return
	}
	d.storage = block
}

var languageVersion = version.Must(version.NewVersion(contract.TerraformVersion))

func (l *loader) checkLanguageVersion(n *node) {
	for _, rule := range n.declared.versions {
		if slices.ContainsFunc(rule.allowed, (*version.Constraint).Prerelease) {
			l.fail(rule.at, "Invalid required_version constraint", "A constraint on the language cannot name a prerelease. Remove the part from the dash on.")
		} else if !rule.allowed.Check(languageVersion) && (!isTofu(rule.at.Filename) || !rule.allowed.Check(tofuVersion)) {
			l.fail(rule.at, "Unsupported Terraform Core version",
				"Plumb implements the language of Terraform %s, which %q rules out. Widen the constraint, or use a CLI that meets it.", contract.TerraformVersion, rule.allowed.String())
		}
	}
}

// backend honours the root module's local backend, and notes the refusal of any other. That of a called module has no effect.
func (l *loader) backend(root *directory) {
	block := root.storage
	if block == nil {
		return
	}
	if block.Type == "backend" && !slices.Contains(backendTypes, block.Labels[0]) {
		l.fail(block.LabelRanges[0], "Unsupported backend type", "Neither Terraform nor OpenTofu has a backend named %q.%s", block.Labels[0], suggest.Closest(block.Labels[0], backendTypes))
		return
	}
	if block.Type != "backend" || block.Labels[0] != "local" {
		l.config.RemoteState = problem.Error("Unsupported backend", &block.DefRange,
			"Plumb keeps state only in local files, and will not use one in place of the state that this block names. As for remote state, %s. "+
				`To work on a separate, local state, put terraform { backend "local" {} } in override.tf.`, elsewhere)
		return
	}
	// Like Terraform's validate, a command that needs no state does not mind what the block holds.
	var r report
	attrs := r.content(block.Body, backendSchema).Attributes
	l.config.StatePath = r.backendPath(attrs["path"], "Invalid local state file path")
	l.config.WorkspaceDir = r.backendPath(attrs["workspace_dir"], "Invalid local workspace directory path")
	l.config.RemoteState = r.sorted()
}

func (r *report) backendPath(attr *hcl.Attribute, summary string) string {
	if attr == nil {
		return ""
	}
	var path *string
	if _, diags := attr.Expr.Value(nil); !r.add(constant(attr, diags)) || !literal(r, attr, &path) || path == nil {
		return ""
	}
	if *path == "" {
		r.fail(attr.Expr.Range(), summary, "%s is empty. Give a path, or remove the argument to use the default.", attr.Name)
	}
	return *path
}
