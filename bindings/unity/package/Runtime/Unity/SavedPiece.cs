using System;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Meshblade
{
    /// <summary>What a save holds of a piece beside its mesh.</summary>
    internal sealed class SavedPiece
    {
        public string Key, Name;
        /// <summary>It is the part of a character that goes on animating, and the fields below do not count.</summary>
        public bool IsStump;
        /// <summary>It has a Rigidbody of its own. With neither that nor a group, it stands.</summary>
        public bool HasBody;
        public bool IsKinematic, UsesGravity, CollidesExactly;
        /// <summary>Its structure and its place in it, or -1.</summary>
        public int Structure = -1, Place = -1;
        /// <summary>The number of the group that it falls with, or -1.</summary>
        public int Group = -1;
        public float Mass;
        public Matrix4x4 MeshToWorld;
        public Quaternion Rotation;
        public Vector3 Linear, Angular;

        public SavedPiece(Tracked piece, Registry registry, Holds holds)
        {
            (Key, Name, IsStump, MeshToWorld, Rotation) = (piece.Origin.Key, piece.Origin.Name, piece.Skinned != null, piece.MeshToWorld, piece.Frame.rotation);
            if (IsStump) return;
            (Structure, Group) = (holds.Standing.FindIndex(held => held.Shards.Contains(piece)), holds.Groups.IndexOf(piece));
            if (Structure >= 0) Place = Array.IndexOf(holds.Standing[Structure].Shards, piece);
            (HasBody, CollidesExactly) = (piece.Holder.TryGetComponent(out Rigidbody body), piece.Holder.TryGetComponent(out MeshCollider collider) && !collider.convex);
            Mass = HasBody ? body.mass : registry.MassOf(piece);
            if (!HasBody && Group < 0) return;
            if (!HasBody) body = piece.Frame.parent.GetComponent<Rigidbody>();
            (IsKinematic, UsesGravity) = (body.isKinematic, body.useGravity);
            (Linear, Angular) = (body.GetPointVelocity(piece.Frame.position), body.angularVelocity);
        }

        public SavedPiece(BinaryReader from)
        {
            (Key, Name, IsStump, HasBody) = (from.ReadString(), from.ReadString(), from.ReadBoolean(), from.ReadBoolean());
            (IsKinematic, UsesGravity, CollidesExactly) = (from.ReadBoolean(), from.ReadBoolean(), from.ReadBoolean());
            (Structure, Place, Group, Mass) = (from.ReadInt32(), from.ReadInt32(), from.ReadInt32(), from.ReadSingle());
            for (var k = 0; k < 16; k++) MeshToWorld[k] = from.ReadSingle();
            Rotation = new Quaternion(from.ReadSingle(), from.ReadSingle(), from.ReadSingle(), from.ReadSingle());
            Linear = new Vector3(from.ReadSingle(), from.ReadSingle(), from.ReadSingle());
            Angular = new Vector3(from.ReadSingle(), from.ReadSingle(), from.ReadSingle());
        }

        public void Write(BinaryWriter to)
        {
            foreach (var text in new[] { Key, Name }) to.Write(text);
            foreach (var flag in new[] { IsStump, HasBody, IsKinematic, UsesGravity, CollidesExactly }) to.Write(flag);
            foreach (var number in new[] { Structure, Place, Group }) to.Write(number);
            var motion = new[] { Rotation.x, Rotation.y, Rotation.z, Rotation.w, Linear.x, Linear.y, Linear.z, Angular.x, Angular.y, Angular.z };
            foreach (var number in Enumerable.Range(0, 16).Select(k => MeshToWorld[k]).Prepend(Mass).Concat(motion)) to.Write(number);
        }
    }
}
