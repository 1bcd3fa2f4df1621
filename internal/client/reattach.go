package client

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// Running is a provider that somebody else started: one value of TF_REATTACH_PROVIDERS's object.
type Running struct {
	Protocol        string
	ProtocolVersion int // 5 if zero
	Addr            struct{ Network, String string }
}

// Reattach connects to a running provider, which all instances then share. Close leaves it running.
func Reattach(running Running) Factory {
	dial := func(ctx context.Context, _ string) (net.Conn, error) {
		return (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, running.Addr.Network, running.Addr.String)
	}
	return newFactory(func(ctx context.Context, _ StartOptions) (transport, int, error) {
		version := cmp.Or(running.ProtocolVersion, 5)
		if running.Protocol != "grpc" || protocols[version] == nil {
			return nil, 0, fmt.Errorf("TF_REATTACH_PROVIDERS asks for protocol %q version %d, and only grpc versions 5 and 6 are supported", running.Protocol, version)
		}
		probe, err := dial(ctx, "")
		if err != nil {
			return nil, 0, fmt.Errorf("the provider in TF_REATTACH_PROVIDERS does not answer; start it again and copy the new value: %w", err)
		}
		_ = probe.Close()
		conn, err := grpc.NewClient("passthrough:///provider",
			append([]grpc.DialOption{grpc.WithContextDialer(dial), grpc.WithTransportCredentials(insecure.NewCredentials())}, dialOptions...)...)
		return attached{conn}, version, err
	})
}

type attached struct{ conn *grpc.ClientConn }

func (a attached) invoke(ctx context.Context, m method, request proto.Message) (proto.Message, error) {
	response, err := invokeRemote(ctx, a.conn, m, request)
	if status.Code(err) == codes.Unavailable {
		return nil, &crash{cause: "the connection to the provider was lost; its own terminal may say why"}
	}
	return response, err
}

func (a attached) close() error { return a.conn.Close() }
