// Owner serves TaskCommonService, and books each task once in PostgreSQL.
package main

import (
	"cmp"
	"context"
	"crypto/subtle"
	"log"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	taskv1 "example.com/lms/gen/nl/task/v1"
	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	token := os.Getenv("NL_OWNER_TOKEN")
	if len(token) < 16 {
		log.Fatal("NL_OWNER_TOKEN needs 16 or more characters")
	}
	db, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	listener, err := net.Listen("tcp", cmp.Or(os.Getenv("NL_OWNER_LISTEN"), "127.0.0.1:50061"))
	if err != nil {
		log.Fatal(err)
	}

	server := grpc.NewServer(grpc.UnaryInterceptor(requireToken(token)))
	taskv1.RegisterTaskCommonServiceServer(server, &owner{db: db})
	context.AfterFunc(ctx, server.GracefulStop)
	log.Println("ready on", listener.Addr())
	if err := server.Serve(listener); err != nil {
		log.Fatal(err)
	}
}

// Whoever can call an owner can book its stock.
func requireToken(token string) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		given := strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), ",")
		if subtle.ConstantTimeCompare([]byte(given), []byte("Bearer "+token)) != 1 {
			return nil, status.Error(codes.Unauthenticated, "Send this owner's token")
		}
		return next(ctx, request)
	}
}
