// A driver for the official Go SDK. See docs/reference/drivers.md.
package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type operation struct {
	Ref, TimeoutMs                     int64
	Op, URL, Transport, Revision, Tool string
	Command                            []string
	Arguments                          map[string]any
}

var (
	printing sync.Mutex
	session  *mcp.ClientSession
)

func emit(ref any, key string, value any) {
	printing.Lock()
	defer printing.Unlock()
	if json.NewEncoder(os.Stdout).Encode(map[string]any{"ref": ref, key: value}) != nil {
		os.Exit(1)
	}
}

func sample(_ context.Context, request *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	metadata, _ := request.Params.Metadata.(map[string]any)
	delay, _ := metadata["delayMs"].(float64)
	time.Sleep(time.Duration(delay) * time.Millisecond)
	return &mcp.CreateMessageResult{Role: "assistant", Model: "none", Content: request.Params.Messages[0].Content}, nil
}

func connect(op operation) (err error) {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: op.URL}
	if op.Command != nil {
		transport = &mcp.CommandTransport{Command: exec.Command(op.Command[0], op.Command[1:]...)}
	} else if op.Transport == "sse" {
		transport = &mcp.SSEClientTransport{Endpoint: op.URL}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "go-sdk", Version: "1"}, &mcp.ClientOptions{
		CreateMessageHandler: sample,
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			emit(request.Params.ProgressToken, "progress", request.Params)
		},
	})
	session, err = client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: op.Revision})
	return err
}

func call(op operation) (any, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(op.TimeoutMs)*time.Millisecond)
	defer cancel()
	return session.CallTool(ctx, &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": op.Ref}, Name: op.Tool, Arguments: op.Arguments})
}

func answer(op operation) {
	var result any = struct{}{}
	var err error
	switch op.Op {
	case "connect":
		err = connect(op)
	case "call":
		result, err = call(op)
	case "tools":
		result, err = session.ListTools(context.Background(), nil)
	case "close":
		err = session.Close()
	default:
		emit(op.Ref, "unsupported", true)
		return
	}
	if err != nil {
		emit(op.Ref, "error", err.Error())
	} else {
		emit(op.Ref, "result", result)
	}
}

func main() {
	input := json.NewDecoder(os.Stdin)
	for {
		var op operation
		if input.Decode(&op) != nil {
			return
		}
		go answer(op)
	}
}
