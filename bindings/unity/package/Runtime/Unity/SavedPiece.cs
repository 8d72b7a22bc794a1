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
        public bool IsKinematic, UsesGravity;
        /// <summary>Its structure and its place in it, or -1.</summary>
        public int Structure = -1, Place = -1;
        public float Mass;
        public Matrix4x4 MeshToWorld;
        public Quaternion Rotation;
        public Vector3 Linear, Angular;

        public SavedPiece(Tracked piece)
        {
            (Key, Name, IsStump, MeshToWorld, Rotation) = (piece.Origin.Key, piece.Origin.Name, piece.Skinned != null, piece.MeshToWorld, piece.Frame.rotation);
            if (IsStump || !piece.Holder.TryGetComponent(out Rigidbody body)) return;
            (IsKinematic, UsesGravity, Mass) = (body.isKinematic, body.useGravity, body.mass);
            (Linear, Angular) = (body.GetPointVelocity(piece.Frame.position), body.angularVelocity);
        }

        public SavedPiece(BinaryReader from)
        {
            (Key, Name, IsStump, IsKinematic, UsesGravity) = (from.ReadString(), from.ReadString(), from.ReadBoolean(), from.ReadBoolean(), from.ReadBoolean());
            (Structure, Place, Mass) = (from.ReadInt32(), from.ReadInt32(), from.ReadSingle());
            for (var k = 0; k < 16; k++) MeshToWorld[k] = from.ReadSingle();
            Rotation = new Quaternion(from.ReadSingle(), from.ReadSingle(), from.ReadSingle(), from.ReadSingle());
            Linear = new Vector3(from.ReadSingle(), from.ReadSingle(), from.ReadSingle());
            Angular = new Vector3(from.ReadSingle(), from.ReadSingle(), from.ReadSingle());
        }

        public void Write(BinaryWriter to)
        {
            foreach (var text in new[] { Key, Name }) to.Write(text);
            foreach (var flag in new[] { IsStump, IsKinematic, UsesGravity }) to.Write(flag);
            foreach (var number in new[] { Structure, Place }) to.Write(number);
            var motion = new[] { Rotation.x, Rotation.y, Rotation.z, Rotation.w, Linear.x, Linear.y, Linear.z, Angular.x, Angular.y, Angular.z };
            foreach (var number in Enumerable.Range(0, 16).Select(k => MeshToWorld[k]).Prepend(Mass).Concat(motion)) to.Write(number);
        }
    }
}
