// Package rest serves the objects of a JSON API as resources and data sources, from a table of its
// operations. plumb generate writes such tables, and they are as short by hand:
//
//	type Label struct {
//		ID    int64  `tf:",computed"`
//		Org   string `tf:",replace" api:"-"`
//		Name  string
//		Color string `api:"colour"`
//	}
//
//	var labelAPI = rest.API{
//		Create: rest.Op{Route: "POST /orgs/{org}/labels"},
//		Read:   rest.Op{Route: "GET /orgs/{org}/labels/{id}"},
//		Update: rest.Op{Route: "PATCH /orgs/{org}/labels/{id}"},
//		Delete: rest.Op{Route: "DELETE /orgs/{org}/labels/{id}"},
//	}
//
//	rest.Resource[Label]("acme_label", labelAPI)
//
// A field has its attribute's name in the API, unless its api tag says otherwise:
//
//	api:"colour"             this name everywhere; dots lead into objects, and ?name is a query parameter
//	api:"-"                  in no body and no answer, as for a part of the path
//	api:",read=owner.login"  another name, or "-", for one of create, read, update and delete
//	api:",clear=null"        what an update sends once it is removed: zero (the default), null or omit
//	api:",ifchanged"         sent in an update only if it changes
//	api:",items"             the results of a [ListDataSource]
//
// See docs/reference/rest.md.
package rest
