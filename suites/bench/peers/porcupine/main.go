// Porcupine's median seconds on the histories named, and how many are linearizable. Parsing is not timed.
package main

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
)

type event struct {
	Process      int
	Type, F, Key string
	Value        any
}

var register = porcupine.Model{
	Init: func() any { return nil },
	Step: func(state, input, output any) (bool, any) {
		call, reply := input.(*event), output.(*event)
		switch call.F {
		case "read":
			return reply.Type == "info" || reply.Value == state, state
		case "write":
			return true, call.Value
		}
		pair := call.Value.([]any)
		if reply.Value == false {
			return pair[0] != state, state
		}
		if pair[0] == state {
			return true, pair[1]
		}
		return reply.Type == "info", state
	},
}

var seed = maphash.MakeSeed()

var textMap = porcupine.Model{
	Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
		byKey := map[string][]porcupine.Operation{}
		for _, operation := range history {
			key := operation.Input.(*event).Key
			byKey[key] = append(byKey[key], operation)
		}
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			parts = append(parts, byKey[key])
		}
		return parts
	},
	Init: func() any { return "" },
	Hash: func(state any) uint64 { return maphash.String(seed, state.(string)) },
	Step: func(state, input, output any) (bool, any) {
		call, reply := input.(*event), output.(*event)
		switch call.F {
		case "get":
			return reply.Type == "info" || reply.Value == state, state
		case "put":
			return true, call.Value
		}
		return true, state.(string) + call.Value.(string)
	},
}

func read(name string) (history []porcupine.Operation) {
	file, err := os.Open(name)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	open := map[int]porcupine.Operation{}
	for lines, now := json.NewDecoder(file), int64(0); lines.More(); now++ {
		next := &event{}
		if err := lines.Decode(next); err != nil {
			log.Fatal(err)
		}
		if next.Type == "invoke" {
			open[next.Process] = porcupine.Operation{Input: next, Call: now, Output: &event{Type: "info"}, Return: math.MaxInt64}
			continue
		}
		operation := open[next.Process]
		delete(open, next.Process)
		if next.Type == "ok" {
			operation.Output, operation.Return = next, now
		}
		// A read that nobody saw constrains nothing, and mcprace leaves it out too.
		if next.Type == "ok" || (next.Type == "info" && next.F != "read" && next.F != "get") {
			history = append(history, operation)
		}
	}
	for _, operation := range open {
		history = append(history, operation)
	}
	return history
}

func main() {
	histories := map[string][]porcupine.Operation{}
	for _, name := range os.Args[1:] {
		histories[filepath.Base(name)] = read(name)
	}
	var seconds []float64
	linearizable := 0
	for range 5 {
		began := time.Now()
		linearizable = 0
		for name, history := range histories {
			model := textMap
			if strings.HasPrefix(name, "etcd") {
				model = register
			}
			if porcupine.CheckOperations(model, history) {
				linearizable++
			}
		}
		seconds = append(seconds, time.Since(began).Seconds())
	}
	slices.Sort(seconds)
	fmt.Println(seconds[2], linearizable)
}
