// Moves reads lines of "order,carrier,from,to,note", creates a task for each, and follows it to its end.
package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	taskv1 "example.com/lms/gen/nl/task/v1"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

const callTimeout = 30 * time.Second

func main() {
	target := cmp.Or(os.Getenv("NL_TASK_TARGET"), "127.0.0.1:50051")
	conn, err := grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	tasks := taskv1.NewTransportTaskServiceClient(conn)
	ctx := metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+os.Getenv("NL_TASK_TOKEN"))

	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		if err := move(ctx, tasks, requestOf(lines.Text())); err != nil {
			explain(err)
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
}

func requestOf(line string) *taskv1.CreateTaskRequest {
	var fields [5]string
	copy(fields[:], strings.SplitN(line, ",", len(fields)))
	return &taskv1.CreateTaskRequest{
		RequestId:      fields[0], // Makes the call safe to repeat.
		OwnerService:   cmp.Or(os.Getenv("NL_OWNER_NAME"), "LMS"),
		BizType:        "TWO_IN",
		BizId:          fields[0],
		HandlerCode:    "LMS_TWO_IN_TASK",
		ExternalSystem: "ACS",
		VehicleCode:    fields[1],
		StartPointCode: fields[2],
		EndPointCode:   fields[3],
		RequestPayload: &structpb.Struct{Fields: map[string]*structpb.Value{"note": structpb.NewStringValue(fields[4])}},
	}
}

func move(ctx context.Context, tasks taskv1.TransportTaskServiceClient, request *taskv1.CreateTaskRequest) error {
	ctx, cancelStream := context.WithCancel(ctx)
	defer cancelStream()
	events, err := tasks.WatchTasks(ctx, &taskv1.WatchTasksRequest{Filter: &taskv1.TaskFilter{BizId: request.BizId}})
	if err != nil {
		return err
	}
	// From the first message on, no event is missed.
	if _, err := events.Recv(); err != nil {
		return err
	}

	created, err := call(ctx, tasks.CreateTask, request)
	if err != nil {
		return err
	}
	task := created.Task
	fmt.Println("created", task.TaskNo)
	for task.Status != taskv1.TaskStatus_TASK_STATUS_FINISHED && task.Status != taskv1.TaskStatus_TASK_STATUS_CANCELLED {
		event, err := events.Recv()
		if err != nil {
			return err
		}
		if event.GetTask().GetId() == task.Id {
			task = event.Task
		}
	}

	// Tasks in a stream come without their payloads.
	read, err := call(ctx, tasks.GetTask, &taskv1.GetTaskRequest{TaskId: task.Id})
	if err != nil {
		return err
	}
	note := read.Task.RequestPayload.GetFields()["note"].GetStringValue()
	fmt.Printf("%s at %s: %s\n", task.Status, task.ActualPointCode, note)
	return nil
}

// call makes one unary call, with a deadline.
func call[Q, R any](ctx context.Context, rpc func(context.Context, Q, ...grpc.CallOption) (R, error), request Q) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return rpc(ctx, request)
}

func explain(err error) {
	failure := status.Convert(err)
	reason := failure.Code().String()
	var violations []*errdetails.BadRequest_FieldViolation
	for _, detail := range failure.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			reason = detail.Reason
		case *errdetails.BadRequest:
			violations = detail.FieldViolations
		}
	}
	fmt.Printf("%s: %s\n", reason, failure.Message())
	for _, violation := range violations {
		fmt.Printf("  %s: %s\n", violation.Field, violation.Description)
	}
}
