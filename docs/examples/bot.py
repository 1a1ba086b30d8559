"""Plays one match of Spate. Usage: bot.py [HOST:PORT [ROOM]]"""
import math
import socket
import sys
from collections.abc import Iterator

import spate_pb2 as pb


def send(server: socket.socket, message: pb.ClientMessage) -> None:
    body = message.SerializeToString()
    server.sendall(len(body).to_bytes(4, "big") + body)


def receive(server: socket.socket) -> Iterator[pb.ServerMessage]:
    with server.makefile("rb") as stream:
        while size := int.from_bytes(stream.read(4), "big"):
            if len(body := stream.read(size)) == size:
                yield pb.ServerMessage.FromString(body)


def steer(frame: pb.Frame, room: pb.Room, team: int) -> pb.Input:
    """Aims behind the nearest enemy, to meet it head on and flow round it."""
    centres = [(army.centre_x, army.centre_y) for army in frame.teams]
    sides = [seat.alliance or -i - 1 for i, seat in enumerate(room.seats)]
    enemies = [centres[i] for i, t in enumerate(frame.teams) if t.army and sides[i] != sides[team]]
    home = centres[team]
    x, y = min(enemies, key=lambda enemy: math.dist(enemy, home), default=home)
    return pb.Input(sequence=frame.tick + 1, x=2 * x - home[0], y=2 * y - home[1])


def play(server: socket.socket, room_name: str) -> None:
    send(server, pb.ClientMessage(hello=pb.Hello(version=2, name="Python")))
    send(server, pb.ClientMessage(join=pb.Join(room=room_name, play=True, detail=pb.DETAIL_NONE)))
    send(server, pb.ClientMessage(ready=pb.Ready(ready=True)))
    send(server, pb.ClientMessage(start=pb.Start()))  # refused with a notice unless we are host
    member, room, team, applied = 0, pb.Room(), -1, set[int]()
    for message in receive(server):
        match message.WhichOneof("kind"):
            case "ping":
                send(server, pb.ClientMessage(pong=pb.Pong(number=message.ping.number)))
            case "joined":
                member = message.joined.member
            case "room":
                room = message.room
                team = next((i for i, seat in enumerate(room.seats) if seat.member == member), -1)
            case "frame" if team >= 0 and room.phase == pb.PHASE_PLAYING:
                applied.add(message.frame.teams[team].sequence)
                send(server, pb.ClientMessage(input=steer(message.frame, room, team)))
            case "result" if applied:  # otherwise it is that of a match before this one
                verdict = "Won" if team in message.result.winners else "Lost"
                print(f"{verdict} as team {team}. Inputs applied: {len(applied - {0})}")
                return send(server, pb.ClientMessage(leave=pb.Leave()))
            case "goodbye":
                sys.exit(message.goodbye.text)
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    host, _, port = (sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7447").rpartition(":")
    try:
        with socket.create_connection((host.strip("[]"), int(port)), timeout=15) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            play(connection, sys.argv[2] if len(sys.argv) > 2 else "")
    except (OSError, ValueError) as error:
        sys.exit(f"bot.py: {error}\n{__doc__}")
