package model

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// steadyName is an output that no update changes. Any other is taken to be volatile until that is disproved,
// which costs a "known after apply" in a plan, where the opposite mistake fails the apply.
var steadyName = regexp.MustCompile(`^(id|uu?id|guid|node_id|(date_|time_)?created(_(at|on|time|date))?|creation_(time|date))$`)

// attribute decides all about one field. It returns nil if the field is left out.
func (b *builder) attribute(name string, f *field, at position) *Attribute {
	s, v := b.settings(at.prefix, name), f.views()
	inRoute := at.prefix == "" && slices.Contains(b.placeholders, name)
	if or(s.Omit, false) && !inRoute {
		if s.unsupported != "" {
			b.leftOut[at.prefix+name] = s.unsupported
		}
		return nil
	}
	a := &Attribute{Name: name, Sample: plain(s.Example), Parent: s.Parent, IsParentAuthored: s.Parent != "", Deprecated: v.lead().Deprecated}
	b.locate(a, f, s, at)
	if a.Create == "" && a.Update == "" && a.Read == "" && !inRoute {
		return nil
	}
	if a.Create == "" && a.Update == "" {
		decideOutput(a, f, s, at)
		if facts := b.facts.Attributes[at.prefix+name]; facts != nil && facts.ReadOnly.Or(false) {
			b.leftOut[at.prefix+name] = "the server ignored each value that was tried, so it is only an output"
		}
	} else {
		decideArgument(a, f, s, at)
	}

	inside := at
	inside.prefix, inside.output = at.prefix+name+".", !a.IsArgument()
	inside.unread, inside.unchanging = at.unread || a.NoRead || a.WriteOnly, at.unchanging || a.Update == ""
	a.Type = b.attributeType(v, s, inside)
	for _, schema := range v.all() {
		a.Description = cmp.Or(a.Description, b.description(schema.Description))
	}
	a.Sensitive = or(s.Sensitive, isSecret(name, b.enclosingName(at), a.Type, v.all()) || or(s.ShownOnce, false) && !inRoute)
	if a.IsArgument() {
		a.Example, a.DocumentedDefault = v.lead().Example, v.lead().Default
		if element := v.lead().Items.Resolve().Example; a.Example == nil && element != nil {
			a.Example = []any{element}
		}
		a.Unordered = a.Type.Kind == List && v.lead().Unique
		a.Keeps = s.keeps
		b.decideComparison(a, s)
		b.decideDefault(a, s)
	}
	a.Description = or(s.Description, a.Description)
	return a
}

// enclosingName returns what the object at a position is called. The items of a list are called as their data source is.
func (b *builder) enclosingName(at position) string {
	if at.prefix == "" || at.prefix == b.flattenAt {
		_, name, _ := strings.Cut(b.name, "_")
		return name
	}
	return at.path()[strings.LastIndex(at.path(), ".")+1:]
}

// locate finds the attribute's places in requests and answers.
func (b *builder) locate(a *Attribute, f *field, s settings, at position) {
	a.Create, a.Update, a.Read = f.create.path, f.update.path, cmp.Or(f.read.path, f.created.path)
	if in := f.views().input(); in != nil {
		if f.create.schema != nil && f.update.schema != nil && !agree(f.create.schema, f.update.schema) {
			a.Update = ""
		}
		if a.Read = f.read.path; a.Read == "" && or(s.Returned, at.untyped && !in.WriteOnly) {
			a.Read = cmp.Or(a.Create, a.Update)
		}
		if or(s.UpdateOnly, false) && a.Update != "" {
			a.Create = ""
		}
		if or(s.Immutable, false) && !f.update.Required {
			a.Update = ""
		}
	}
	a.Create, a.Update, a.Read = or(s.CreateAs, a.Create), or(s.UpdateAs, a.Update), or(s.ReadAs, a.Read)
	if !or(s.Returned, true) && !or(s.ShownOnce, false) || or(s.WriteOnly, false) {
		a.Read = ""
	}
	if at.prefix == "" && !b.canUpdate {
		a.Update = ""
	}
	for _, path := range []*string{&a.Create, &a.Update, &a.Read} {
		if *path == "-" {
			*path = ""
		}
	}
}

func decideOutput(a *Attribute, f *field, s settings, at position) {
	a.Computed = true
	if at.output {
		return
	}
	a.Created = or(s.CreatedAs, "")
	a.NoRead = or(s.ShownOnce, f.read.schema == nil && f.created.schema != nil && !or(s.Returned, false))
	a.Volatile = or(s.Volatile, !a.NoRead && !at.unchanging && !steadyName.MatchString(a.Name))
}

func decideArgument(a *Attribute, f *field, s settings, at position) {
	// What each update must send, and no read returns, can only come from the configuration.
	isDemanded := f.create.Required || f.update.Required && f.create.schema != nil && a.Update != "" && a.Read == ""
	a.Required = or(s.Required, isDemanded && f.create.schema.Default == nil && s.fallback == nil)
	a.Optional, a.WriteOnly = !a.Required, or(s.WriteOnly, false)
	a.NoRead = (a.Read == "" || or(s.ShownOnce, false)) && !a.WriteOnly && !at.unread
	// Few documents say what becomes of an argument that is left out. To let the server choose is never a lasting diff.
	a.Computed = a.Optional && a.Read != "" && !at.unread && or(s.Chosen, true)
	a.Volatile = a.Computed && or(s.Volatile, false)
	a.Clear, a.IfChanged = or(s.Clear, ""), or(s.IfChanged, false)
	decideChange(a, s, at)
}

// decideChange settles what a change does that no update can make. Where the document says so, it replaces.
// Where only the server's silence showed it, nothing is destroyed until the author agrees.
func decideChange(a *Attribute, s settings, at position) {
	immutable := or(s.Immutable, false)
	if at.unchanging && at.prefix != "" || a.WriteOnly {
		return
	}
	a.Replace = or(s.Replace, a.Update == "" && !immutable)
	a.Refuse = !a.Replace && (a.Update == "" || immutable)
}

func (b *builder) attributeType(v views, s settings, inside position) Type {
	t, isLearned := b.learnedTypes[inside.path()]
	if !isLearned {
		t = b.typeOf(v, inside, 0)
	}
	if named := namedTypes[or(s.Type, "")]; named.Kind != "" && (named.Kind != t.Kind || named.Innermost().Kind != t.Innermost().Kind) {
		t = named
	}
	if !or(s.Validate, true) {
		return t.withoutLimits()
	}
	return t
}

// decideComparison takes what is said of order, spelling and additions. A fact that does not fit the
// type is passed over, since the author may have changed the type since.
func (b *builder) decideComparison(a *Attribute, s settings) {
	fits := func(setting string, isAuthored, fitting bool, kinds string) bool {
		if isAuthored && !fitting {
			b.fail(s.Range, "%s is of type %s, and %s is for %s.", a.Name, a.Type.Kind, setting, kinds)
		}
		return fitting
	}
	if fits("unordered", s.authored.Unordered != nil, a.Type.Kind == List, "a list") {
		a.Unordered = or(s.Unordered, a.Unordered)
	}
	if fits("additions", s.authored.Additions != nil, !a.Type.Kind.IsScalar(), "a list, a map, an object or JSON") {
		a.Additions = or(s.Additions, false) && a.Read != ""
		if a.Type.Kind == Map || a.Type.Kind == JSON || a.Type.Kind == List && a.Type.Element.Kind == String {
			a.Added = s.added
		}
		if a.Type.Kind == List && a.Type.Element.Kind == String {
			a.Implies = s.implies
		}
	}
	if fits("spelling", s.authored.Spelling != nil, a.Type.Innermost().Kind == String, "strings") {
		a.Spelling = or(s.Spelling, nil)
		if s.Spelling == nil && a.Type.Innermost().Format == "date-time" && a.Type.Innermost().Pattern == "" && a.Read != "" {
			a.Spelling = []string{"time"}
		}
	}
}

func (b *builder) decideDefault(a *Attribute, s settings) {
	value := reflect.ValueOf(s.fallback)
	switch {
	case s.fallback == nil || a.Required || a.WriteOnly || or(s.Chosen, false):
	case !a.Type.withoutLimits().Holds(s.fallback):
		if !s.authored.Default.IsNull() {
			b.fail(s.Range, "The default of %s is not of its type, %s. An object or JSON text can have no default.", a.Name, a.Type.Kind)
		}
	case (a.Type.Kind == String || a.Type.Element != nil) && value.Len() == 0:
		a.Computed, a.Volatile = false, false // null and empty mean the same
	case a.Sensitive && s.authored.Default.IsNull():
		// A default stands in the source and in the docs.
	default:
		a.Computed, a.Volatile, a.Default = false, false, s.fallback
		if !a.Type.Holds(a.Default) {
			a.Type = a.Type.withoutLimits() // the server's own value shows that the document's limits are wrong
		}
	}
}
