using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>Scratch memory, a planned cut, and the result of the last one. Reuse it, and a cut makes no garbage.</summary>
    public sealed unsafe class Cutter : Handle
    {
        public Cutter() : base(Create()) { }

        private static ulong Create()
        {
            ulong id;
            Call.Check(Native.meshblade_cutter_create(&id));
            return id;
        }

        /// <summary>Cuts one mesh, and returns the number of pieces: 0 for a miss. A matrix places it in the shape's space.</summary>
        public int Cut(MeshRef mesh, in Shape shape, in CutOptions options = default, Matrix4x4? toWorld = null)
        {
            var matrix = stackalloc double[16];
            mesh.Check(Shape.Apply(shape, mesh.Id, Call.Put(toWorld ?? Matrix4x4.Identity, matrix), options, this));
            return Summary.Pieces;
        }

        /// <summary>Does a scene's planned cut, on any thread. Its pieces can then be exported, before the commit.</summary>
        public void Run() => Check(Native.meshblade_cutter_run(Id));

        /// <summary>Frees all that it holds, with its last result or planned cut. Pieces that you retained stay.</summary>
        public void ReleaseMemory() => Check(Native.meshblade_cutter_release_memory(Id));

        public Summary Summary
        {
            get
            {
                var summary = Call.Sized<MeshbladeSummary>();
                Check(Native.meshblade_cutter_summary(Id, &summary));
                return new Summary(summary);
            }
        }

        /// <summary>Those of one object are next to one another, and keep their places through the commit.</summary>
        public Piece GetPiece(int index)
        {
            var piece = Call.Sized<MeshbladePiece>();
            Check(Native.meshblade_cutter_piece(Id, (nuint)index, &piece));
            return new Piece(piece, this);
        }

        /// <summary>A piece's share of its parent's mass and motion. A scene's piece has one once it is committed.</summary>
        public PieceBody GetBody(int index, in ParentBody parent)
        {
            var (native, body) = (Call.Sized<MeshbladeParentBody>(), Call.Sized<MeshbladePieceBody>());
            (native.mass, native.other_volume, native.density, native.push_speed) = (parent.Mass, parent.OtherVolume, parent.Density, parent.PushSpeed);
            Call.Put(parent.Center, native.center);
            Call.Put(parent.Linear, native.linear);
            Call.Put(parent.Angular, native.angular);
            Check(Native.meshblade_cutter_body(Id, (nuint)index, &native, &body));
            return new PieceBody(body);
        }

        /// <summary>After a shatter. A scene's bonds come with the commit.</summary>
        public Bond GetBond(int index)
        {
            var bond = Call.Sized<MeshbladeBond>();
            Check(Native.meshblade_cutter_bond(Id, (nuint)index, &bond));
            return new Bond(bond);
        }

        public CutEvent GetEvent(int index)
        {
            var found = Call.Sized<MeshbladeEvent>();
            Check(Native.meshblade_cutter_event(Id, (nuint)index, &found));
            return new CutEvent(found);
        }

        /// <summary>Fills <paramref name="points"/>, in the mesh's space, unless that span is empty.</summary>
        public Outline GetOutline(int index, Span<Vector3> points = default)
        {
            var outline = Call.Sized<MeshbladeOutline>();
            fixed (Vector3* first = &MemoryMarshal.GetReference(points))
                Check(Native.meshblade_cutter_outline(Id, (nuint)index, &outline, points.IsEmpty ? null : (float*)first, (nuint)points.Length));
            return new Outline(outline);
        }
    }
}
