package behaviour

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/plumb-tf/plumb"
)

const (
	onlyRecorded = "This value is only recorded"
	stillThere   = "The API still has what was removed"
	erasure      = "This would erase an imported secret"
)

func TestCLIUnreadValueIsTakenOnTrustOnlyUntilTheFirstApply(t *testing.T) {
	type model struct {
		ID    string `tf:",computed"`
		Name  string
		Image string `tf:",optional,noread,replace"`
		Seed  string `tf:",optional,noread,replace"`
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.post(model{Name: "a"})
		w.Write(thing("name = \"a\"\nimage = \"i\"")).Import(it, "1").OK()
		plan := w.Plan()
		plan.Output.Says(onlyRecorded, "image: the import could not read").Omits("seed: ")
		plan.Get(it).Does("update")
		plan.Apply()
		api.wrote(t)
		w.Settled().Omits(onlyRecorded)
		step(t, w, thing("name = \"a\"\nimage = \"i\"\nseed = \"s\"")).Does("delete,create")
	})
}

func TestCLIImportedSecretIsNotErasedByBeingLeftOut(t *testing.T) {
	type model struct {
		ID   string `tf:",computed"`
		Name string
		Word string `tf:",optional,sensitive"`
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.post(model{Name: "a", Word: "hunter2"})
		w.Write(thing(`name = "a"`)).Import(it, "1").OK()
		w.TryApply().Fails(erasure, "word: has a value", "ignore_changes", "on purpose").Omits("hunter2")
		w.Write(thing("name = \"a\"\nlifecycle { ignore_changes = [word] }")).Settled()
		w.Write(thing("name = \"a\"\nword = \"\"")).Plan().Get(it).Does("update")
		w.Converge(thing("name = \"b\"\nword = \"hunter2\""))
		w.Converge(thing(`name = "b"`))
		equal(t, "the secret", must(api.get("1")).Word, "")
	})
}

func TestImportedSecretsAreGuardedAtAnyDepth(t *testing.T) {
	type account struct {
		User string
		Word string `tf:",optional,sensitive"`
	}
	type model struct {
		ID      string            `tf:",computed"`
		Reset   string            `tf:",sensitive"`
		Fixed   *int              `tf:",sensitive,replace"`
		Chosen  *string           `tf:",optional,computed,sensitive"`
		Values  map[string]string `tf:",optional,sensitive"`
		One     *account          `tf:",block"`
		Many    []account         `tf:",block,set"`
		Ordered []account         `tf:",optional"`
	}
	secrets := []account{{"a", "hunter1"}, {"b", "hunter2"}}
	for _, c := range []struct {
		stored         model
		config, erased string
	}{
		{model{Reset: "hunter2"}, `{}`, "reset"},
		{model{Fixed: new(1234)}, `{}`, "fixed"},
		{model{Values: map[string]string{"k": "hunter2"}}, `{}`, "values"},
		{model{One: &secrets[0]}, `{"one": {"user": "a"}}`, "one.word"},
		{model{Many: secrets}, `{"many": [{"user": "b"}, {"user": "a", "word": "hunter1"}]}`, "].word"},
		{model{Ordered: secrets}, `{"ordered": [{"user": "a", "word": "hunter1"}, {"user": "renamed"}]}`, "ordered[1].word"},
		{model{Chosen: new("hunter2")}, `{}`, ""},
		{model{One: &secrets[0]}, `{}`, ""},
		{model{Many: secrets}, `{"many": [{"user": "a", "word": "hunter1"}]}`, ""},
	} {
		t.Run(fmt.Sprint(c.erased, c.config), func(t *testing.T) {
			api := &fake[model]{}
			c.stored.Reset = cmp.Or(c.stored.Reset, "initial")
			api.post(c.stored)
			planned := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) { plumb.String(s, &m.Reset).Default("initial") })).
				imported().plan(inJSON("%s", c.config))
			if c.erased == "" {
				planned.ok()
			} else {
				planned.fails(erasure, c.erased+": ").hides("hunter")
			}
		})
	}
}
