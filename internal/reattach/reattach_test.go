package reattach

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

type panicking struct {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

func (panicking) ReadResource(context.Context, *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	panic("in ReadResource")
}

func (panicking) ListResource(context.Context, *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	panic("in ListResource")
}

func (panicking) InvokeAction(context.Context, *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	panic("in InvokeAction")
}

func TestAPanicBecomesTheCallsError(t *testing.T) {
	provider := Protocol6("test", func() tfprotov6.ProviderServer { return panicking{} })
	variable, stop, err := Serve(map[string]*Provider{"test": provider})
	defer stop()
	if err != nil {
		t.Fatal(err)
	}
	var entries map[string]struct{ Addr struct{ String string } }
	if err := json.Unmarshal([]byte(strings.TrimPrefix(variable, "TF_REATTACH_PROVIDERS=")), &entries); err != nil {
		t.Fatal(err)
	}
	conn, err := grpc.NewClient("unix:"+entries["test"].Addr.String, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for _, method := range []string{"ReadResource", "ListResource", "InvokeAction"} {
		err := conn.Invoke(t.Context(), "/tfplugin6.Provider/"+method, &emptypb.Empty{}, &emptypb.Empty{})
		if err == nil || !strings.Contains(err.Error(), "panic: in "+method) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}
