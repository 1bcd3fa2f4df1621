package rest_test

import (
	"context"
	"fmt"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/rest"
)

type Settings struct {
	rest.Config
	Token string `tf:",optional,sensitive"`
}

func (c *Settings) Describe(s *plumb.Schema) {
	c.FromEnv(s, "FORGE")
	plumb.String(s, &c.Token).Env("FORGE_TOKEN")
}

func configure(ctx context.Context, c Settings) (*rest.Client, error) {
	return rest.NewClient(ctx, c.Config, rest.BasePath("/api/v1"), rest.Bearer(c.Token))
}

type Repository struct {
	Owner       string `tf:",replace" api:"-"` // only in the path
	Name        string
	Description string `tf:",optional"`
	AutoInit    *bool  `tf:",noread,replace" api:",update=-"`    // only a create takes it
	HasWiki     *bool  `tf:",optional,computed" api:",create=-"` // only an update does
	OwnerID     int64  `tf:",computed" api:"owner.id"`
}

func (r *Repository) Describe(s *plumb.Schema) {
	s.ImportBy(plumb.Attr(s, &r.Owner), plumb.Attr(s, &r.Name))
}

var repositoryAPI = rest.API{
	Create: rest.Op{Route: "POST /orgs/{owner}/repos"},
	Read:   rest.Op{Route: "GET /repos/{owner}/{name}"},
	Update: rest.Op{Route: "PATCH /repos/{owner}/{name}"},
	Delete: rest.Op{Route: "DELETE /repos/{owner}/{name}"},
}

type Repositories struct {
	Owner string
	Items []Repository `tf:",computed" api:",items"`
}

func Example() {
	// docs:begin provider
	provider := plumb.NewProvider("example.com/acme/forge", configure,
		rest.Resource[Repository]("forge_repository", repositoryAPI),
		rest.DataSource[Repository]("forge_repository", repositoryAPI),
		rest.ListDataSource[Repositories]("forge_repositories", rest.Op{Route: "GET /orgs/{owner}/repos", Paging: rest.Paging{Page: "page"}}),
	)
	// docs:end
	fmt.Println(provider.Validate())
	// Output: <nil>
}

type repositories struct{ rest.Handler[Repository] }

// Delete archives the repository, and does not delete it.
func (h repositories) Delete(ctx context.Context, have Repository) error {
	_, err := h.Client.Do(ctx, rest.Request{
		Route:  "PATCH /repos/{owner}/{name}",
		Params: map[string]string{"owner": have.Owner, "name": have.Name},
		Body:   map[string]any{"archived": true},
	})
	return err
}

func newRepositories(c *rest.Client) repositories {
	return repositories{rest.NewHandler[Repository](c, repositoryAPI)}
}

func ExampleHandler() {
	provider := plumb.NewProvider("example.com/acme/forge", configure, plumb.Resource("forge_repository", newRepositories))
	fmt.Println(provider.Validate())
	// Output: <nil>
}
