using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>At density 1.</summary>
    public readonly unsafe struct MassProperties
    {
        public readonly double Volume;
        public readonly Vector3 Center;
        /// <summary>The principal moments of inertia.</summary>
        public readonly Vector3 Moments;
        /// <summary>It takes the x, y and z axes to those of the moments.</summary>
        public readonly Quaternion Rotation;

        internal MassProperties(MeshbladeMass mass) => (Volume, Center, Moments, Rotation) =
            (mass.volume, Call.Vector(mass.center), Call.Vector(mass.moments), new Quaternion(Call.Vector(mass.rotation), (float)mass.rotation[3]));
    }

    /// <summary>One of the convex hulls that cover a mesh. It has at most 64 points.</summary>
    public readonly unsafe struct ConvexHull
    {
        public readonly Vector3[] Points;
        public readonly int[] Indices;

        internal ConvexHull(MeshbladeCollider* hull)
        {
            Points = new System.Span<Vector3>(hull->points, (int)hull->point_count).ToArray();
            Indices = new System.Span<int>(hull->indices, (int)hull->index_count).ToArray();
        }
    }

    /// <summary>The rigid body that was cut, in the world.</summary>
    public struct ParentBody
    {
        /// <summary>It is shared by volume, among all the pieces and <see cref="OtherVolume"/>. With 0, <see cref="Density"/> is used.</summary>
        public float Mass;
        /// <summary>Of any meshes that the body has beside the one that was cut.</summary>
        public float OtherVolume;
        public float Density;
        /// <summary>A point of the body, the velocity of that point, and the body's spin.</summary>
        public Vector3 Center, Linear, Angular;
        /// <summary>The speed at which pieces part.</summary>
        public float PushSpeed;
    }

    /// <summary>What a physics engine needs to set a piece going, in the world.</summary>
    public readonly unsafe struct PieceBody
    {
        public readonly float Mass;
        /// <summary>The principal moments of inertia.</summary>
        public readonly Vector3 Moments;
        /// <summary>It takes the x, y and z axes to those of the moments.</summary>
        public readonly Quaternion Rotation;
        /// <summary>Its centre of mass, the velocity of that point, and its spin.</summary>
        public readonly Vector3 Center, Linear, Angular;

        internal PieceBody(MeshbladePieceBody body)
        {
            (Mass, Moments, Rotation) = ((float)body.mass, Call.Vector(body.moments), new Quaternion(Call.Vector(body.rotation), (float)body.rotation[3]));
            (Center, Linear, Angular) = (Call.Vector(body.center), Call.Vector(body.linear), Call.Vector(body.angular));
        }
    }

    /// <summary>Why an object was not cut, or a piece was dropped or retired: a limit, a change while the cut ran, or a lack of memory.</summary>
    public enum Reason { None, TimesCut, Vertices, Volume, Unseen, Pieces, Triangles, Stale, Memory }

    /// <summary>One result of a cut.</summary>
    public readonly unsafe struct Piece
    {
        /// <summary>In its parent's space.</summary>
        public readonly MeshRef Mesh;
        public readonly ulong Parent;
        /// <summary>Once committed, its object; or 0, with a <see cref="Reason"/>.</summary>
        public readonly ulong Object;
        public readonly Reason Reason;
        /// <summary>The unit direction away from the cut. Zero if it has both faces of the cut.</summary>
        public readonly Vector3 Push;
        /// <summary>In the shape's space; but for a piece of a scene that is not in it, in the mesh's.</summary>
        public readonly MassProperties Mass;
        /// <summary>In a scene, one piece of each object is: the one that goes on animating when the others come loose.</summary>
        public readonly bool IsStump;
        /// <summary>For a shard, the place of its seed. Otherwise -1.</summary>
        public readonly int Cell;
        /// <summary>Once committed, for a limb that came off, the joint that carried most of it. Otherwise -1.</summary>
        public readonly int Joint;
        private readonly ulong lowFronts, highFronts;

        internal Piece(MeshbladePiece piece, Cutter cutter)
        {
            (Mesh, Parent, Object, Reason) = (new MeshRef(piece.mesh, cutter), piece.parent, piece.@object, (Reason)piece.reason);
            (Push, Mass, lowFronts, highFronts) = (Call.Vector(piece.push), new MassProperties(piece.mass), piece.fronts[0], piece.fronts[1]);
            (IsStump, Cell, Joint) = (piece.is_stump != 0, piece.cell, piece.joint);
        }

        public bool IsInFront(int plane = 0) => ((plane < 64 ? lowFronts : highFronts) >> plane & 1) != 0;
    }

    public enum EventKind { Cut, Skipped, Retired }

    /// <summary>What a commit did to an object. One that is cut or retired has left the scene.</summary>
    public readonly struct CutEvent
    {
        public readonly EventKind Kind;
        public readonly Reason Reason;
        public readonly ulong Object;

        internal CutEvent(MeshbladeEvent native) => (Kind, Reason, Object) = ((EventKind)native.kind, (Reason)native.reason, native.@object);
    }

    public enum OutlineKind { Outer, Hole, Open }

    /// <summary>One curve where a cut met the surface.</summary>
    public readonly struct Outline
    {
        public readonly OutlineKind Kind;
        public readonly ulong Object;
        public readonly int PointCount;
        public readonly bool IsBridged;

        internal Outline(MeshbladeOutline outline) => (Kind, Object, PointCount, IsBridged) = ((OutlineKind)outline.kind, outline.@object, (int)outline.point_count, outline.is_bridged != 0);
    }

    /// <summary>How much a cut gave, and what was wrong with its meshes.</summary>
    public readonly struct Summary
    {
        public readonly int Pieces, Events, Outlines, Capped, Bridged, Open, ForcedEars, Bonds;

        internal Summary(MeshbladeSummary summary)
        {
            (Pieces, Events, Outlines, Bonds) = ((int)summary.piece_count, (int)summary.event_count, (int)summary.outline_count, (int)summary.bond_count);
            (Capped, Bridged, Open, ForcedEars) = ((int)summary.capped, (int)summary.bridged, (int)summary.open, (int)summary.forced_ears);
        }
    }
}
