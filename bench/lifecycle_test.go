package bench

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/plumbtest"
)

func noteConfig(text string) string {
	return fmt.Sprintf(`
		resource "notes_note" "n" {
		  title = "shopping"
		  text  = %q
		  tags  = ["home", "weekly"]
		}`, text)
}

type plumbNote struct {
	ID    string `tf:",computed"`
	Title string `tf:",replace"`
	Text  string
	Tags  []string `tf:",optional,set"`
}

// plumbNotes is frameworkNotes, written with Plumb.
type plumbNotes struct{ service *notes }

func (h plumbNotes) Create(ctx context.Context, want plumbNote) (plumbNote, error) {
	want.ID = h.service.newID()
	return h.Update(ctx, want, want)
}

func (h plumbNotes) Read(_ context.Context, have plumbNote) (plumbNote, error) {
	if note, found := h.service.Load(have.ID); found {
		return note.(plumbNote), nil
	}
	return have, plumb.ErrNotFound
}

func (h plumbNotes) Update(_ context.Context, _, want plumbNote) (plumbNote, error) {
	h.service.Store(want.ID, want)
	return want, nil
}

func (h plumbNotes) Delete(_ context.Context, have plumbNote) error {
	h.service.Delete(have.ID)
	return nil
}

func BenchmarkLifecycle(b *testing.B) {
	service := newNotes()
	lifecycle(b, plumb.NewProvider("example.com/plumb/notes",
		func(context.Context, struct{}) (*notes, error) { return service, nil },
		plumb.Resource("notes_note", func(service *notes) plumbNotes { return plumbNotes{service} })).Server)
}

func BenchmarkLifecycleOnFramework(b *testing.B) {
	lifecycle(b, frameworkNotes{service: newNotes()}.server)
}

// lifecycle is one test under each harness: create, update, import and compare, destroy. Each has its
// defaults, so plumbtest also tries unknown values. SkipUnknowns does only what the peer does.
func lifecycle(b *testing.B, newServer func() tfprotov6.ProviderServer) {
	const note = "notes_note.n"
	inProcess := func(option plumbtest.Option) func(*testing.B) {
		return func(b *testing.B) {
			b.Setenv("PLUMBTEST_CLI", "")
			measure(b, func() {
				w := plumbtest.New(b, plumbtest.Protocol6("notes", newServer))
				w.Apply(noteConfig("milk"), plumbtest.Equal(note+".text", "milk"), option)
				w.Apply(noteConfig("eggs"), plumbtest.Equal(note+".text", "eggs"), option)
				w.Import(note)
				w.Destroy()
			})
		}
	}
	b.Run("plumbtest", inProcess(plumbtest.Option{}))
	b.Run("SkipUnknowns", inProcess(plumbtest.SkipUnknowns()))
	b.Run("plugin-testing", func(b *testing.B) {
		// With a path it downloads nothing.
		b.Setenv("TF_ACC_TERRAFORM_PATH", testenv.Program(b, "terraform"))
		b.Setenv("CHECKPOINT_DISABLE", "1")
		for b.Loop() {
			resource.UnitTest(asTest{b}, resource.TestCase{
				ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
					"notes": func() (tfprotov6.ProviderServer, error) { return newServer(), nil }, //nolint:unparam // the peer sets the signature
				},
				Steps: []resource.TestStep{
					{Config: noteConfig("milk"), Check: resource.TestCheckResourceAttr(note, "text", "milk")},
					{Config: noteConfig("eggs"), Check: resource.TestCheckResourceAttr(note, "text", "eggs")},
					{ResourceName: note, ImportState: true, ImportStateVerify: true},
				},
			})
		}
	})
}

// asTest gives a benchmark the one method that terraform-plugin-testing misses in it.
type asTest struct{ *testing.B }

func (asTest) Parallel() {}
