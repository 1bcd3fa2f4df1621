package behaviour

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
)

func TestCLIAPIWithholdsTheSecretElements(t *testing.T) {
	type variable struct {
		Name, Value string
		Secret      bool
	}
	type model struct {
		ID        string     `tf:",computed"`
		Variables []variable `tf:",optional,unordered"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			v := plumb.Each(s, &m.Variables)
			plumb.Bool(s, &v.Secret).Default(false)
			plumb.String(s, &v.Value).NoReadIf(plumb.Is(s, &v.Secret, true))
		},
		answer: func(m *model) {
			for i := range m.Variables {
				if m.Variables[i].Secret {
					m.Variables[i].Value = "****"
				}
			}
			slices.Reverse(m.Variables)
		},
		importWrites: true,
		drift:        func(m *model) { m.Variables[0].Value = "changed" },
		initial:      stage{`variables = [{ name = "a", value = "1" }, { name = "b", value = "2", secret = true }]`, `"1","Secret":false},{"Name":"b","Value":"2"`},
		edited:       stage{`variables = [{ name = "a", value = "1" }, { name = "b", value = "3", secret = true }]`, `"Value":"3"`},
		unknown:      stage{`variables = [{ name = "a", value = "1", secret = <<true>> }, { name = "b", value = <<"4">> }]`, `"1","Secret":true},{"Name":"b","Value":"4"`},
		removed:      stage{``, `null`},
	}.run(t)
}

func TestCLIAPIWithholdsEntriesByTheirKey(t *testing.T) {
	quirk[withLabels]{
		describe: func(s *plumb.Schema, m *withLabels) {
			plumb.Map(s, &m.Labels).NoReadKeys("the key ends in password", func(key string) bool { return strings.HasSuffix(key, "password") })
		},
		answer:       func(m *withLabels) { delete(m.Labels, "db.password") },
		importWrites: true,
		drift:        func(m *withLabels) { m.Labels["user"] = "eve" },
		initial:      stage{`labels = { user = "ann", "db.password" = "1" }`, `{"db.password":"1","user":"ann"}`},
		edited:       stage{`labels = { "db.password" = "2" }`, `{"db.password":"2"}`},
		unknown:      stage{`labels = { "db.password" = <<"3">> }`, `{"db.password":"3"}`},
		removed:      stage{``, `null`},
	}.run(t)
}

type Repository struct {
	ID         string `tf:",computed"`
	HasPulls   bool
	AllowMerge bool
	Style      string // required while it applies
}

func (r *Repository) Describe(s *plumb.Schema) {
	plumb.Bool(s, &r.HasPulls).Default(true)
	plumb.Bool(s, &r.AllowMerge).Default(true).OnlyIf(plumb.Is(s, &r.HasPulls, true))
	plumb.String(s, &r.Style).OnlyIf(plumb.Is(s, &r.AllowMerge, true))
}

func TestCLIFieldAppliesOnlyAtTimes(t *testing.T) {
	quirk[Repository]{
		describe: func(*plumb.Schema, *Repository) {},
		answer: func(m *Repository) {
			if !m.HasPulls {
				m.AllowMerge, m.Style = false, "none"
			}
		},
		drift:   func(m *Repository) { m.AllowMerge = false },
		initial: stage{`style = "squash"`, `"AllowMerge":true,"Style":"squash"`},
		edited:  stage{`has_pulls = false`, `"AllowMerge":false,"Style":""`},
		unknown: stage{`has_pulls = <<true>>; style = "merge"`, `"AllowMerge":true,"Style":"merge"`},
		removed: stage{`has_pulls = <<false>>`, `"AllowMerge":false,"Style":""`},
	}.run(t)
}

func TestValidateEnforcesConditions(t *testing.T) {
	r := rigOf(t, &fake[Repository]{})
	r.validate(inJSON(`{"has_pulls": false, "allow_merge": true, "style": "a"}`)).failsAt("allow_merge", "applies only while has_pulls is true")
	r.validate(inJSON(`{"has_pulls": false, "style": "a"}`)).failsAt("style", "applies only while allow_merge is true")
	r.validate(inJSON(`{}`)).failsAt("style", "is required while allow_merge is true")
	r.validate(inJSON(`{"allow_merge": false}`)).ok()
}

func TestCLIServerScalesACount(t *testing.T) {
	type model struct {
		ID        string `tf:",computed"`
		Name      string
		Autoscale bool
		Nodes     *int `tf:",optional,computed"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			plumb.Bool(s, &m.Autoscale).Default(false)
			plumb.Int(s, m.Nodes).OnlyIf(plumb.When(s, &m.Autoscale, "it does not scale", func(on bool) bool { return !on }))
		},
		store: func(m *model) {
			if m.Nodes == nil {
				m.Nodes = new(10 * len(m.Name))
			}
		},
		drift:   func(m *model) { m.Nodes = new(5) },
		initial: stage{`name = "a"; nodes = 3`, `"Nodes":3`},
		edited:  stage{`name = "a"; autoscale = true`, `"Nodes":10`},
		unknown: stage{`name = <<"ab">>; autoscale = true`, `"Nodes":20`},
		removed: stage{`name = "abc"`, `"Nodes":20`},
	}.run(t)
}

func TestValidatorTellsADefaultFromAConfiguredValue(t *testing.T) {
	type model struct {
		ID   string `tf:",computed"`
		Kind string
		Port int
	}
	r := rigOf(t, &fake[model]{}, plumb.Describe(func(s *plumb.Schema, m *model) {
		plumb.Int(s, &m.Port).Default(80)
		plumb.Object(s, m).CheckConfigured("A ping has no port.", func(ctx ctx, m *model) error {
			if m.Kind == "ping" && plumb.Configured(ctx, m, &m.Port) {
				return plumb.FieldError(ctx, m, &m.Port, errors.New("means nothing for a ping"))
			}
			return nil
		})
	}))
	r.validate(inJSON(`{"kind": "ping"}`)).ok()
	r.validate(inJSON(`{"kind": "ping", "port": 80}`)).failsAt("port", "means nothing for a ping")
}

type machine struct {
	ID     string `tf:",computed"`
	Memory *int
	Zone   string
}

func resetMachine(s *plumb.Schema, m *machine) {
	plumb.Int(s, m.Memory).ResetWhenRemoved()
	plumb.String(s, &m.Zone).ResetWhenRemoved()
}

func chooseForMachine(m *machine) {
	m.Memory, m.Zone = cmp.Or(m.Memory, new(512)), cmp.Or(m.Zone, "north")
}

func TestCLIServerChoosesAgain(t *testing.T) {
	quirk[machine]{
		describe: resetMachine, store: chooseForMachine,
		drift:   func(m *machine) { m.Memory = new(1) },
		initial: stage{`memory = 2048; zone = "south"`, `2048,"Zone":"south"`},
		edited:  stage{`memory = 4096`, `4096,"Zone":"north"`},
		unknown: stage{`memory = <<1024>>`, `1024,"Zone":"north"`},
		removed: stage{``, `512,"Zone":"north"`},
	}.run(t)
}

func TestCLIServerChoosesAgainAfterAnImport(t *testing.T) {
	each(t, resetMachine, func(t *testing.T, w *workspace, api *fake[machine]) {
		api.store = chooseForMachine
		api.post(machine{Memory: new(2048)})
		w.Write(thing("memory = 2048\nzone = \"north\"")).Import(it, "1").OK()
		w.Settled()
		w.Converge(thing(`zone = "north"`)).Says("An imported value is reset", "memory: ")
		equal(t, "the memory", *must(api.get("1")).Memory, 512)

		// What the server has chosen is the server's to change.
		api.drift("1", func(m *machine) { m.Memory = new(640) })
		w.Settled()
	})
}

func TestResetFollowsAnElementThatMoves(t *testing.T) {
	type disk struct {
		Name  string
		Speed *int
	}
	type model struct {
		ID    string `tf:",computed"`
		Disks []disk `tf:",set"`
	}
	api := &fake[model]{store: func(m *model) {
		for i := range m.Disks {
			m.Disks[i].Speed = cmp.Or(m.Disks[i].Speed, new(len(m.Disks)))
		}
		slices.Reverse(m.Disks)
	}}
	rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) { plumb.Int(s, plumb.Each(s, &m.Disks).Speed).ResetWhenRemoved() })).
		create(inJSON(`{"disks": [{"name": "a", "speed": 9}, {"name": "b"}]}`)).ok().read().ok().
		change(inJSON(`{"disks": [{"name": "c"}, {"name": "b"}, {"name": "a"}]}`)).ok().holds(`{"name":"a","speed":3}`, `{"name":"b","speed":2}`)
}

func TestResetNeverReplacesOnAGuess(t *testing.T) {
	api := &fake[machine]{store: chooseForMachine}
	r := rigOf(t, api, plumb.Describe(resetMachine), plumb.Describe(func(s *plumb.Schema, m *machine) { plumb.Int(s, m.Memory).RequiresReplace() }))
	equal(t, "whether a removal replaces", r.create(inJSON(`{"memory": 1}`)).ok().replaces(inJSON(`{}`)), true)
	equal(t, "whether an import replaces", r.imported().replaces(inJSON(`{}`)), false)
	// An earlier release of the provider kept no record of who chose the value.
	r.stored(`{"id": "1", "memory": 1, "zone": "south"}`).plan(inJSON(`{}`)).ok().holds(`"memory":1,"zone":"south"`)
}

func TestCLIConfiguringOneMemberReleasesTheOthers(t *testing.T) {
	type model struct {
		ID       string `tf:",computed"`
		Name     string
		Internal *string `tf:",optional,computed"`
		Default  string
		External string `tf:",optional"`
	}
	each(t, func(s *plumb.Schema, m *model) {
		s.AtMostOneOf(plumb.Attr(s, m.Internal), plumb.Attr(s, &m.External))
		plumb.String(s, &m.Default).Default("d").ConflictsWith(plumb.Attr(s, &m.External))
	}, func(t *testing.T, w *workspace, api *fake[model]) {
		var sent journal
		api.store = func(m *model) {
			sent.add("%t %q %q", m.Internal != nil, m.Default, m.External)
			m.Internal = cmp.Or(m.Internal, new("for "+m.External))
		}
		w.Converge(thing("name = \"a\"\ninternal = \"i\""))
		step(t, w, thing("name = \"a\"\nexternal = \"e\"")).Has("internal", `"?"`)
		w.Converge(thing("name = \"b\"\nexternal = <<\"f\">>"))
		w.Converge(thing("name = \"c\"\nexternal = \"f\""))
		equal(t, "what the API was sent", sent.take(), []string{`true "d" ""`, `false "" "e"`, `false "" "f"`})
		w.Converge(thing(`name = "c"`))
		equal(t, "what the API was sent", sent.take(), []string{`true "d" ""`})
	})
}

type (
	inS3     struct{ Bucket string }
	onDisk   struct{ Path string }
	archived struct {
		ID   string  `tf:",computed"`
		S3   *inS3   `tf:",block"`
		Disk *onDisk `tf:",block"`
	}
)

func TestCLIVariants(t *testing.T) {
	quirk[archived]{
		describe: func(s *plumb.Schema, m *archived) { s.Variants(plumb.Attr(s, m.S3), plumb.Attr(s, m.Disk)).Optional() },
		answer: func(m *archived) {
			if m.S3 != nil || m.Disk != nil {
				m.S3, m.Disk = cmp.Or(m.S3, &inS3{}), cmp.Or(m.Disk, &onDisk{})
			}
		},
		drift:   func(m *archived) { m.S3, m.Disk = nil, &onDisk{"x"} },
		initial: stage{`s3 { bucket = "b" }`, `{"Bucket":"b"},"Disk":null`},
		edited:  stage{`disk { path = "p" }`, `null,"Disk":{"Path":"p"}`},
		unknown: stage{`s3 { bucket = <<"c">> }`, `{"Bucket":"c"},"Disk":null`},
		removed: stage{``, `"S3":null,"Disk":null`},
	}.run(t)
}

func TestCLISwitchOfVariantsCanReplace(t *testing.T) {
	each(t, func(s *plumb.Schema, m *archived) {
		s.Variants(plumb.Attr(s, m.S3), plumb.Attr(s, m.Disk)).RequiresReplace()
	}, func(t *testing.T, w *workspace, _ *fake[archived]) {
		w.Write(thing("")).Validate().Fails("exactly one of s3, disk must be set")
		w.Converge(thing(`s3 { bucket = "a" }`))
		step(t, w, thing(`s3 { bucket = <<"b">> }`)).Does("update")
		step(t, w, thing(`disk { path = "p" }`)).Does("delete,create")
	})
}

func TestValueCountsAsChangedWhenItIsReadAgain(t *testing.T) {
	type model struct {
		ID    string `tf:",computed"`
		Auto  bool
		Nodes int
	}
	api := &fake[model]{}
	api.update = func(ctx ctx, _, want model) (model, error) {
		if !plumb.Changed(ctx, &want, &want.Nodes) {
			want.Nodes = must(api.get("1")).Nodes
		}
		return api.put(want), nil
	}
	made := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) { plumb.Int(s, &m.Nodes).NoReadIf(plumb.Is(s, &m.Auto, true)) })).
		create(inJSON(`{"auto": true, "nodes": 2}`)).ok()
	api.drift("1", func(m *model) { m.Nodes = 9 })
	made.read().holds(`"nodes":2`).change(inJSON(`{"auto": false, "nodes": 2}`)).ok()
}

func TestImportReplacesNothingThatItCouldNotTell(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Mode   string `tf:",noread,replace"`
		Size   *int   `tf:",replace"`
		Masked string `tf:",replace"`
		S3     *inS3
		Disk   *struct{ Path *string }
	}
	api := &fake[model]{}
	api.post(model{Size: new(10), Masked: "***", S3: &inS3{}, Disk: &struct{ Path *string }{}})
	imported := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) {
		plumb.Int(s, m.Size).OnlyIf(plumb.Is(s, &m.Mode, "new"))
		plumb.String(s, &m.Masked).NoReadIf(plumb.Is(s, &m.Masked, "***"))
		s.Variants(plumb.Attr(s, m.S3), plumb.Attr(s, m.Disk)).RequiresReplace()
	})).imported()
	equal(t, "whether it replaces", imported.replaces(inJSON(`{"mode": "new", "size": 10, "masked": "m", "disk": {}}`)), false)
}

func TestResetIsNotLostToAFailure(t *testing.T) {
	api := &fake[machine]{store: chooseForMachine}
	made := rigOf(t, api, plumb.Describe(resetMachine)).create(inJSON(`{}`)).ok()
	api.update = func(_ ctx, _, want machine) (machine, error) { return api.put(want), plumb.Partial(errRefused) }
	half := made.change(inJSON(`{"memory": 2048}`)).fails().holds(`"memory":2048`)
	api.update = func(_ ctx, have, _ machine) (machine, error) { return have, nil }
	half.change(inJSON(`{}`)).warns(stillThere, "memory: ")
	api.update = nil
	half.change(inJSON(`{}`)).ok().holds(`"memory":512`)
}

func TestBlankIsRefusedWhereItWouldMeanLeftOut(t *testing.T) {
	rigOf(t, &fake[machine]{}, plumb.Describe(resetMachine)).validate(inJSON(`{"zone": ""}`)).failsAt("zone", "must not be empty")
}

func TestBlankResetsInAModelFromSDKv2(t *testing.T) {
	rigOf(t, &fake[machine]{store: chooseForMachine}, plumb.Describe(resetMachine), plumb.Describe(func(s *plumb.Schema, _ *machine) { s.ZeroIsNull() })).
		create(inJSON(`{"zone": "south"}`)).ok().change(inJSON(`{"zone": ""}`)).ok().read().holds(`"zone":"north"`).plan(inJSON(`{"zone": ""}`)).holds(`"zone":"north"`)
}

func TestMemberThatCannotBeUpdatedIsReplacedByAnother(t *testing.T) {
	type model struct {
		ID       string  `tf:",computed"`
		Internal *string `tf:",optional,computed,replace"`
		External string  `tf:",optional"`
	}
	r := rigOf(t, &fake[model]{}, plumb.Describe(func(s *plumb.Schema, m *model) { s.AtMostOneOf(plumb.Attr(s, m.Internal), plumb.Attr(s, &m.External)) }))
	equal(t, "whether a switch replaces", r.stored(`{"id": "1", "internal": "i"}`).replaces(inJSON(`{"external": "e"}`)), true)
	equal(t, "whether a later edit replaces", r.stored(`{"id": "1", "internal": "i", "external": "d"}`).replaces(inJSON(`{"external": "e"}`)), false)
}
